# GCC's ABI: gobjc at both optimisation levels and by both of the library's names, and clang.
set(literals OBJC_FLAGS -fconstant-string-class=NSConstantString)
set(drop_in -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/miniobjc -lobjc)

# A build by clang may need clang's sanitizer runtimes, which GCC cannot link.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # GCC sees no use in a synthesized setter or in @synchronized.
  set(gobjc ABI gcc COMPILER ${CMAKE_C_COMPILER} ${literals}
    -Wno-unused-parameter -Wno-unused-but-set-parameter -Wno-objc-root-class
    M_FLAGS -std=gnu11 MM_FLAGS -fobjc-call-cxx-cdtors)
  objc_configuration(gcc-gobjc-O0 ${gobjc} FLAGS -O0 LIBRARIES -lminiobjc)
  objc_configuration(gcc-gobjc-O2 ${gobjc} FLAGS -O2 LIBRARIES ${drop_in})
else()
  skip_tests("the library is not built by GCC" gcc-gobjc)
endif()

list(GET MINIOBJC_CLANG_VERSIONS -1 version)
objc_configuration(gcc-clang${version}-O2 ABI gcc COMPILER clang-${version} ${literals} -fblocks
  FLAGS -O2 LIBRARIES -lminiobjc
  EXCEPT "/exceptions\\.m$" BECAUSE "clang crashes on it with GCC's ABI")
