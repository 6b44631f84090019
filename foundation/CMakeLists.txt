# miniobjc-foundation and miniobjc-appkit: Apple's ABI on the GNUstep libraries that GCC compiled.
# Each is built if its library is installed.

# Sets MINIOBJC_<NAME>_LIBRARY and MINIOBJC_<NAME>_HEADERS, and `found`.
function(find_gnustep name library header)
  find_library(MINIOBJC_${name}_LIBRARY lib${library}.so)
  find_path(MINIOBJC_${name}_HEADERS ${header} PATH_SUFFIXES GNUstep)
  set(found "")
  if(MINIOBJC_${name}_LIBRARY AND MINIOBJC_${name}_HEADERS)
    # One that was built for libobjc2 needs none of this.
    file(STRINGS ${MINIOBJC_${name}_LIBRARY} found REGEX "^libobjc\\.so\\.4$" LIMIT_COUNT 1)
  endif()
  if(NOT found)
    message(STATUS "miniobjc: found no lib${library} for GCC's runtime, so its module is left out")
  endif()
  set(found "${found}" PARENT_SCOPE)
endfunction()

# Makes the target miniobjc::NAME and miniobjc-NAME.pc, with the imports of the library's classes.
function(add_module name)
  string(TOUPPER ${name} upper)
  set(library ${MINIOBJC_${upper}_LIBRARY})
  set(headers ${MINIOBJC_${upper}_HEADERS})
  add_custom_command(OUTPUT ${name}_imports.c DEPENDS miniobjc_imports ${library}
    COMMAND miniobjc_imports ${library} > ${name}_imports.c)
  set(imports miniobjc_${name}_imports)
  add_library(${imports} STATIC ${name}_imports.c)
  set_target_properties(${imports} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${imports} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${imports} PRIVATE __NEXT_RUNTIME__)
  target_compile_options(${imports} PRIVATE ${landing_pads} -g0 -fno-lto -fno-sanitize=all)

  add_library(miniobjc_${name} INTERFACE)
  add_library(miniobjc::${name} ALIAS miniobjc_${name})
  set_target_properties(miniobjc_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_definitions(miniobjc_${name} INTERFACE ${ARGN})
  target_include_directories(miniobjc_${name} SYSTEM INTERFACE ${headers})
  target_link_libraries(miniobjc_${name} INTERFACE ${imports} ${library})
  install(TARGETS miniobjc_${name} ${imports} EXPORT miniobjc)

  cmake_path(GET library PARENT_PATH folder)
  list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE definitions)
  list(JOIN definitions " " definitions)
  configure_file(miniobjc-${name}.pc.in ${PROJECT_BINARY_DIR}/pkgconfig/miniobjc-${name}.pc @ONLY)
endfunction()

find_gnustep(FOUNDATION gnustep-base Foundation/Foundation.h)
if(NOT found)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
miniobjc_add_drop_in_library(miniobjc_glue miniobjc-foundation .so.${PROJECT_VERSION_MAJOR} ${sources})
set_target_properties(miniobjc_glue PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(miniobjc_glue PRIVATE -fvisibility=hidden -fno-plt)
target_link_options(miniobjc_glue PRIVATE
  LINKER:-Bsymbolic-functions,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# As an image of Apple's ABI, it has the runtime define the class of literals before it starts.
target_link_libraries(miniobjc_glue PRIVATE
  miniobjc_apple miniobjc_as_libobjc_4 ${MINIOBJC_FOUNDATION_LIBRARY})

add_module(foundation GNUSTEP GNUSTEP_BASE_LIBRARY=1)
miniobjc_link_first(miniobjc_foundation miniobjc_glue miniobjc miniobjc_as_libobjc_4)
target_link_libraries(miniobjc_foundation INTERFACE miniobjc_apple m)

find_gnustep(APPKIT gnustep-gui AppKit/AppKit.h)
if(found)
  add_module(appkit GNU_GUI_LIBRARY=1)
  target_link_libraries(miniobjc_appkit INTERFACE miniobjc_foundation)
endif()
