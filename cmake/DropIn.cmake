# The drop-in folder, lib/miniobjc/, which holds a library under each replaced runtime's SONAME.
#
# That library is an ELF filter. The dynamic linker searches the libraries that a filter names
# in the filter's own place, whereas those that it merely needs come after all that the program names.

set(drop_in ${libraries}/miniobjc)
set(installed_drop_in ${CMAKE_INSTALL_LIBDIR}/miniobjc)

function(miniobjc_add_drop_in_library target name suffix)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SUFFIX ${suffix} LIBRARY_OUTPUT_DIRECTORY ${drop_in}
    INSTALL_RPATH "$ORIGIN/..;$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  target_compile_options(${target} PRIVATE ${landing_pads})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed,-z,nodelete,-z,now)
  target_link_libraries(${target} PRIVATE miniobjc)
  install(TARGETS ${target} EXPORT miniobjc DESTINATION ${installed_drop_in})
endfunction()

# drop_in/FOLDER/ holds the functions that mean something else in that runtime. They make a library of
# their own, because a filter's own symbols come after those of the libraries that it names.
function(miniobjc_add_drop_in folder version)
  set(filter miniobjc_as_libobjc_${version})
  set(own miniobjc_drop_in_${folder})
  set(source ${PROJECT_SOURCE_DIR}/drop_in)
  miniobjc_add_drop_in_library(${filter} objc .so.${version} ${source}/filter/filter.c)
  target_compile_definitions(${filter} PRIVATE FIRST_LIBRARY="$<TARGET_FILE_NAME:${own}>")
  file(GLOB sources CONFIGURE_DEPENDS
    ${source}/*.c ${source}/${folder}/*.c ${source}/${folder}/*${CMAKE_SYSTEM_PROCESSOR}.S)
  miniobjc_add_drop_in_library(${own} miniobjc-as-${folder} .so.${PROJECT_VERSION_MAJOR} ${sources})
  target_include_directories(${own} PRIVATE ${source} ${runtime})
  target_compile_definitions(${own} PRIVATE _GNU_SOURCE REPLACES_${folder})
  target_compile_options(${own} PRIVATE -fexceptions -fno-plt)
  target_link_libraries(${filter} PRIVATE ${own})
  target_link_options(${filter} PRIVATE LINKER:--auxiliary=$<TARGET_FILE_NAME:${own}>)
  # bfd takes only one --filter. This differs in allowing a missing library, and ours are needed too.
  target_link_options(${filter} PRIVATE LINKER:--auxiliary=${soname})
endfunction()

miniobjc_add_drop_in(gcc 4)
miniobjc_add_drop_in(libobjc2 4.6)

# What is linked with -lobjc needs our own name, which the folder then serves too.
list(TRANSFORM link_inputs PREPEND ../ OUTPUT_VARIABLE inputs)
miniobjc_add_linker_script(miniobjc/libobjc.so ${inputs})
file(CREATE_LINK ../${soname} ${drop_in}/${soname} SYMBOLIC)
install(FILES ${drop_in}/libobjc.so ${drop_in}/${soname} DESTINATION ${installed_drop_in})

# Makes the users of an interface target need these libraries, in this order and before any other. A
# library that GCC compiled then finds the drop-in loaded, and does not bring in GCC's runtime.
function(miniobjc_link_first target)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:$<TARGET_NAME:\\0>>" OUTPUT_VARIABLE files)
  list(JOIN files , files)
  target_link_options(${target} INTERFACE LINKER:--push-state,--no-as-needed,${files},--pop-state
    $<INSTALL_INTERFACE:LINKER:-rpath,$<TARGET_FILE_DIR:$<TARGET_NAME:miniobjc_as_libobjc_4>>>)
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()

miniobjc_link_first(miniobjc_gcc miniobjc miniobjc_as_libobjc_4)
