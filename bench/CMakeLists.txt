# The cases on miniobjc, as one program for each compiler ABI. compare.py builds and runs them.

include(Cases.cmake)

set(gnustep_topics ${modern_topics} nsobject invoke)
set(apple_topics ${gnustep_topics})
set(gcc_topics ${basic_topics} counting)
foreach(abi gnustep apple gcc)
  if(TARGET miniobjc::${abi})
    add_cases(bench-${abi} RUNTIME miniobjc::${abi} TOPICS ${${abi}_topics})
    list(APPEND abis ${abi})
    set(CMAKE_EXPORT_COMPILE_COMMANDS OFF) # linters need each source only once
  endif()
endforeach()
set_target_properties(bench-gnustep PROPERTIES EXCLUDE_FROM_ALL OFF)
target_sources(bench-gnustep PRIVATE cases/cpp_header.cpp)
set_source_files_properties(cases/cpp_header.cpp PROPERTIES
  COMPILE_OPTIONS "-falign-loops=64;-Wno-missing-field-initializers")

# What compare.py needs to build the same cases for the peers with the same tools.
file(CONFIGURE OUTPUT settings.json CONTENT [[{
  "abis": "@abis@",
  "generator": "@CMAKE_GENERATOR@",
  "CMAKE_C_COMPILER": "@CMAKE_C_COMPILER@",
  "CMAKE_CXX_COMPILER": "@CMAKE_CXX_COMPILER@",
  "MINIOBJC_CLANG": "@MINIOBJC_CLANG@"
}
]])
