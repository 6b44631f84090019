# libminiobjc.so.1, and what is linked beside it.

find_package(PkgConfig REQUIRED)
pkg_check_modules(MINIOBJC_FFI REQUIRED IMPORTED_TARGET libffi)
find_package(tsl-robin-map REQUIRED)

set(runtime ${PROJECT_SOURCE_DIR}/runtime)
set(libraries ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/miniobjc>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(landing_pads -fcf-protection)
else()
  set(landing_pads -mbranch-protection=bti)
endif()

# Every layer, as objects, which the tests of single modules link too. A folder named "image" holds
# code that is linked into the user's own program instead.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${runtime}/*.cpp ${runtime}/*${CMAKE_SYSTEM_PROCESSOR}.S)
list(FILTER sources EXCLUDE REGEX "/abi/[a-z]+/image/")
add_library(miniobjc_layers OBJECT ${sources})
set_target_properties(miniobjc_layers PROPERTIES
  POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ${MINIOBJC_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  if(source MATCHES "([a-z]+)/[^/]+\\.cpp$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()
target_include_directories(miniobjc_layers PUBLIC ${runtime} ${PROJECT_SOURCE_DIR}/include)
# As an option, this comes after the directory's own choice. As a property, it would come before.
target_compile_options(miniobjc_layers PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fvisibility=hidden>)
# Most fast paths fit one or two cache lines, if they start on one.
target_compile_options(miniobjc_layers PRIVATE ${landing_pads}
  $<$<COMPILE_LANGUAGE:CXX>:-fno-plt -fno-semantic-interposition -falign-functions=64>)
# clang 19 blames the caller for the deprecated function inside libstdc++ 12's std::stable_sort.
target_compile_options(miniobjc_layers PRIVATE
  $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-error=deprecated-declarations>)
# Parsing these takes almost half of a build. A compiler cache does better, and cannot work with it.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  foreach(header algorithm atomic memory mutex optional span string tsl/robin_map.h vector)
    target_precompile_headers(miniobjc_layers PRIVATE $<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>)
  endforeach()
endif()
# Some builds of mimalloc export malloc. Behind libc, they get no call that is meant for that.
target_link_libraries(miniobjc_layers PUBLIC
  -Wl,--push-state,--no-as-needed,-lc,--pop-state PkgConfig::MINIOBJC_FFI tsl::robin_map)
if(MINIOBJC_COVERAGE)
  target_compile_options(miniobjc_layers PRIVATE --coverage -fprofile-update=atomic)
  target_link_options(miniobjc_layers INTERFACE --coverage)
endif()
if(MINIOBJC_MIMALLOC)
  find_package(mimalloc REQUIRED)
  target_link_libraries(miniobjc_layers PUBLIC mimalloc)
  target_compile_definitions(miniobjc_layers PRIVATE MINIOBJC_MIMALLOC_MAJOR=${mimalloc_VERSION_MAJOR}
    MINIOBJC_MIMALLOC_LIBRARY="$<TARGET_SONAME_FILE_NAME:mimalloc>")
endif()

# The same objects, with weak references to mimalloc and the C++ library. The linker then records no
# need for either, and the runtime opens them for itself: see runtime/base/private_library.h.
add_library(miniobjc_weakened STATIC $<TARGET_OBJECTS:miniobjc_layers>)
set_target_properties(miniobjc_weakened PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(private_names mi_* _Z[nd]* _ZS* _ZNS* _ZNKS* _ZT[IV]* __cxa_* __gxx_* __dynamic_cast)
list(TRANSFORM private_names PREPEND --weaken-symbol=)
add_custom_command(TARGET miniobjc_weakened POST_BUILD VERBATIM
  COMMAND ${CMAKE_OBJCOPY} --wildcard ${private_names} $<TARGET_FILE:miniobjc_weakened>)
# objcopy cannot change the symbols of an object that is left for the linker to compile.
target_compile_options(miniobjc_layers PRIVATE -fno-lto)

# libminiobjc.so is a linker script, so the file's own name ends in the version.
file(CONFIGURE OUTPUT empty.c CONTENT "typedef int nothing;\n")
add_library(miniobjc SHARED ${PROJECT_BINARY_DIR}/empty.c)
add_library(miniobjc::miniobjc ALIAS miniobjc)
set_target_properties(miniobjc PROPERTIES SUFFIX .so.${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/exports.map)
target_include_directories(miniobjc INTERFACE ${headers})
target_compile_options(miniobjc PRIVATE ${landing_pads})
target_link_options(miniobjc PRIVATE $<TARGET_PROPERTY:miniobjc_layers,INTERFACE_LINK_OPTIONS>)
target_link_libraries(miniobjc PRIVATE
  -Wl,--whole-archive miniobjc_weakened -Wl,--no-whole-archive,--as-needed PkgConfig::MINIOBJC_FFI)
if(MINIOBJC_MIMALLOC)
  get_target_property(mimalloc_file mimalloc LOCATION)
  cmake_path(GET mimalloc_file PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    set_property(TARGET miniobjc APPEND PROPERTY BUILD_RPATH ${folder})
    set_property(TARGET miniobjc APPEND PROPERTY INSTALL_RPATH ${folder})
  endif()
endif()
# Calls inside the library are direct, but programs compare IMPs with the forwarding functions, so
# those must have one address everywhere.
target_link_options(miniobjc PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports.map,-z,nodelete,-z,now,-z,relro,-z,noexecstack
  LINKER:-Bsymbolic-functions,--export-dynamic-symbol=_objc_msgForward*)
# With that last option bfd binds variables directly too, and misses the copies that programs make.
include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--dynamic-list-data MINIOBJC_HAS_DYNAMIC_LIST_DATA)
if(MINIOBJC_HAS_DYNAMIC_LIST_DATA)
  target_link_options(miniobjc PRIVATE LINKER:--dynamic-list-data)
endif()

# The link symbols of the built-in classes, which a shared object must not export: see
# the image/ folders of the two GNU ABIs.
file(GLOB sources CONFIGURE_DEPENDS
  ${runtime}/abi/gnustep/image/*.cpp ${runtime}/abi/gcc/image/*.cpp)
add_library(miniobjc_nonshared STATIC ${sources})
set_target_properties(miniobjc_nonshared PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(miniobjc_nonshared PRIVATE ${runtime} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(miniobjc_nonshared PRIVATE ${landing_pads} -fno-lto -fno-sanitize=all)
# Named as a file: as a target, it would make CMake link C programs with a C++ compiler, which a
# parent project may not have enabled.
target_link_libraries(miniobjc INTERFACE $<TARGET_FILE:$<TARGET_NAME:miniobjc_nonshared>>)
add_dependencies(miniobjc miniobjc_nonshared)

# Makes lib/NAME.o, which only refers to a symbol, so that the linker takes that from an archive. It
# does the work of a linker script's EXTERN, which mold lacks, and may be named any number of times.
function(miniobjc_add_reference name symbol)
  file(CONFIGURE OUTPUT ${name}.c CONTENT "__asm__(\".globl ${symbol}\");\n")
  add_library(${name}_object OBJECT ${PROJECT_BINARY_DIR}/${name}.c)
  target_compile_options(${name}_object PRIVATE ${landing_pads} -g0 -fno-lto -fno-sanitize=all)
  add_custom_command(OUTPUT ${libraries}/${name}.o DEPENDS ${name}_object $<TARGET_OBJECTS:${name}_object>
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:${name}_object> ${libraries}/${name}.o)
  add_custom_target(${name} DEPENDS ${libraries}/${name}.o)
  add_dependencies(miniobjc_nonshared ${name})
  install(FILES ${libraries}/${name}.o TYPE LIB)
endfunction()

# ldconfig warns of a linker script that does not announce itself with this comment.
function(miniobjc_add_linker_script path)
  list(JOIN ARGN " " inputs)
  file(CONFIGURE OUTPUT ${libraries}/${path} CONTENT "/* GNU ld script */\nINPUT(${inputs})\n")
endfunction()

set(soname libminiobjc.so.${PROJECT_VERSION_MAJOR})
set(link_inputs miniobjc_start.o libminiobjc_nonshared.a ${soname})
miniobjc_add_reference(miniobjc_start miniobjc_emptyLiteral)
miniobjc_add_linker_script(libminiobjc.so ${link_inputs})

# A target for each compiler ABI, which adds its flags to Objective-C sources.
function(miniobjc_add_abi name)
  add_library(miniobjc_${name} INTERFACE)
  add_library(miniobjc::${name} ALIAS miniobjc_${name})
  set_target_properties(miniobjc_${name} PROPERTIES EXPORT_NAME ${name} MINIOBJC_FLAGS "${ARGN}")
  target_compile_options(miniobjc_${name} INTERFACE "$<$<COMPILE_LANGUAGE:OBJC,OBJCXX>:${ARGN}>")
  target_link_libraries(miniobjc_${name} INTERFACE miniobjc)
endfunction()
miniobjc_add_abi(gnustep -fobjc-runtime=gnustep-2.2 -fblocks -fobjc-exceptions)
target_link_options(miniobjc_gnustep INTERFACE LINKER:-u,miniobjc_emptyLiteral)
miniobjc_add_abi(gcc -fgnu-runtime -fobjc-exceptions -fexceptions)
include(${CMAKE_CURRENT_LIST_DIR}/AppleAbi.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/DropIn.cmake)
