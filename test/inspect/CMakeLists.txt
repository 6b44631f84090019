add_executable(inspect.calls calls.c)
target_link_libraries(inspect.calls PRIVATE check miniobjc::miniobjc)
add_test(NAME inspect.calls COMMAND inspect.calls)

# The rest runs programs under the command, gdb and the memory checkers, none of which works under
# emulation or with a second sanitizer.
if(CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES -fsanitize)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(MINIOBJC_INSPECT_CLANG NAMES clang-19 clang REQUIRED)

objc_compiler(compiler ${MINIOBJC_INSPECT_CLANG})
set(arg_ABI gnustep)
set(here ${CMAKE_CURRENT_BINARY_DIR})
foreach(name boy scenes)
  objc_compile(object ${CMAKE_CURRENT_SOURCE_DIR}/${name}.m ${here}/${name}.o)
  add_executable(inspect.${name} ${object})
endforeach()
# The sanitizer's allocator alone: what it reports here, it owes to the runtime.
add_executable(inspect.scenes-asan ${object})
add_dependencies(inspect.scenes-asan inspect.scenes)
target_link_options(inspect.scenes-asan PRIVATE -fsanitize=address)
foreach(name boy scenes scenes-asan)
  set_target_properties(inspect.${name} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE CXX)
  target_link_libraries(inspect.${name} PRIVATE miniobjc::miniobjc Threads::Threads)
endforeach()

foreach(version 4 4.6)
  add_library(inspect.stand-in-${version} SHARED other_runtime.c)
  set_target_properties(inspect.stand-in-${version} PROPERTIES
    OUTPUT_NAME objc SUFFIX .so.${version} LIBRARY_OUTPUT_DIRECTORY ${here})
  target_compile_definitions(inspect.stand-in-${version} PRIVATE STAND_IN)
  target_include_directories(inspect.stand-in-${version} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  add_executable(inspect.on-libobjc-${version} other_runtime.c)
  target_link_libraries(inspect.on-libobjc-${version} PRIVATE inspect.stand-in-${version})
  target_link_options(inspect.on-libobjc-${version} PRIVATE LINKER:--disable-new-dtags)
endforeach()

foreach(suite Command Trace Heap Layout Zombies Options Debugger Checkers Walkthrough)
  string(TOLOWER inspect.${suite} name)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tools_test.py ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "MINIOBJC_BUILD=${PROJECT_BINARY_DIR};MINIOBJC_DEFAULT_ZONE=$<IF:$<BOOL:${MINIOBJC_MIMALLOC}>,mimalloc,system>")
endforeach()
