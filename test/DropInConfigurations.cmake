# Programs that are linked as if with the runtime that a drop-in library replaces.
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/miniobjc)
set(in_front -Wl,--no-as-needed,-rpath,${folder} -L${folder})

list(GET MINIOBJC_CLANG_VERSIONS -1 version)
objc_configuration(libobjc2-binary-clang${version}-O2 ABI gnustep COMPILER clang-${version}
  FOLDER drop_in/libobjc2
  FLAGS -O2 LIBRARIES ${in_front} -l:libobjc.so.4.6 -lminiobjc DEPENDS miniobjc_as_libobjc_4.6)

if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  objc_configuration(gcc-binary-gobjc-O2 ${gobjc} FOLDER drop_in/gcc
    FLAGS -O2 LIBRARIES ${in_front} -l:libobjc.so.4 -l:$<TARGET_FILE_NAME:miniobjc_drop_in_gcc> -lminiobjc
    DEPENDS miniobjc_as_libobjc_4)
else()
  skip_tests("the library is not built by GCC" gcc-binary)
endif()
