# Builds the Objective-C tests with compilers other than the project's own.
#
# A test is NAME.m or NAME.mm. Further files join it by name:
#
#   NAME.PART.m (or .mm, .c, .cpp)  is linked into the program
#   NAME.PART.plugin.m              becomes the shared object at plugin_path("PART")
#
# Comment lines in a file say how to build it:
#
#   // Needs: arc blocks      The test is skipped where one of these is lacking. `arc` also compiles
#                             the file with ARC. `clang` is any version, and `clang19` is 19 or later.
#   // ABIs: gnustep          The test is skipped under the others.
#   // Flags: -Wno-something

function(read_directive result source name)
  file(STRINGS ${source} lines REGEX "^// ${name}: ")
  string(REPLACE "// ${name}: " "" lines "${lines}")
  string(REPLACE " " ";" lines "${lines}")
  set(${result} ${lines} PARENT_SCOPE)
endfunction()

# Sets `result` to the command that compiles or links for the machine and sanitizers of this build.
function(objc_compiler result compiler)
  if(CMAKE_CROSSCOMPILING AND compiler MATCHES clang)
    list(APPEND compiler --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  endif()
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  set(${result} ${compiler} ${flags} -g ${warnings} -I${PROJECT_SOURCE_DIR}/include
    -I${PROJECT_SOURCE_DIR}/test/support PARENT_SCOPE)
endfunction()

# Sets `obstacle` to the reason why `compiler` cannot build `source` for `abi`, or to nothing.
function(find_objc_obstacle source abi compiler)
  set(reason "")
  set(clang_version 0)
  if(compiler MATCHES "^clang-([0-9]+)$")
    set(clang_version ${CMAKE_MATCH_1})
  endif()
  read_directive(needs ${source} Needs)
  foreach(need ${needs})
    if(need STREQUAL arc)
      if(abi STREQUAL gcc)
        set(reason "GCC's ABI has no ARC")
      endif()
    elseif(need STREQUAL blocks)
      if(NOT clang_version)
        set(reason "GCC has no blocks")
      endif()
    elseif(need STREQUAL clang)
      if(NOT clang_version)
        set(reason "it needs clang")
      endif()
    elseif(need MATCHES "^clang([0-9]+)$")
      if(clang_version LESS CMAKE_MATCH_1)
        set(reason "it needs clang ${CMAKE_MATCH_1} or later")
      endif()
    else()
      message(FATAL_ERROR "${source} needs ${need}, which is not arc, blocks, clang or clangNUMBER")
    endif()
  endforeach()
  read_directive(abis ${source} ABIs)
  foreach(named ${abis})
    if(NOT TARGET miniobjc_${named})
      message(FATAL_ERROR "${source} names ${named}, which is not an ABI")
    endif()
  endforeach()
  if(abis AND NOT abi IN_LIST abis)
    set(reason "it is written for another ABI")
  endif()
  set(obstacle "${reason}" PARENT_SCOPE)
endfunction()

# Sets `obstacle` if the option MINIOBJC_TEST_CONFIGURATIONS, a regular expression, leaves this out.
function(find_configuration_obstacle configuration)
  set(obstacle "" PARENT_SCOPE)
  if(NOT configuration MATCHES "${MINIOBJC_TEST_CONFIGURATIONS}")
    set(obstacle "MINIOBJC_TEST_CONFIGURATIONS leaves it out" PARENT_SCOPE)
  endif()
endfunction()

function(objc_compile result source output)
  read_directive(needs ${source} Needs)
  read_directive(flags ${source} Flags)
  if(source MATCHES "\\.mm?$")
    get_target_property(abi_flags miniobjc_${arg_ABI} MINIOBJC_FLAGS)
    list(PREPEND flags ${abi_flags} ${arg_OBJC_FLAGS})
  endif()
  if(source MATCHES "\\.m$")
    list(PREPEND flags ${arg_M_FLAGS})
  elseif(source MATCHES "\\.mm$")
    list(PREPEND flags ${arg_MM_FLAGS})
  endif()
  if(arc IN_LIST needs)
    list(APPEND flags -fobjc-arc -fobjc-arc-exceptions)
  endif()
  add_custom_command(OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM
    COMMAND ${compiler} ${arg_FLAGS} ${flags} -fexceptions -fPIC -MD -MF ${output}.d
            -c ${source} -o ${output})
  set(${result} ${output} PARENT_SCOPE)
endfunction()

# objc_configuration(NAME ABI abi COMPILER command FLAGS ... LIBRARIES ... [DEPENDS targets...])
#
# Adds every test, as NAME.FOLDER.TEST, and a target NAME that builds them.
# OBJC_FLAGS are for .m and .mm files alone, and M_FLAGS and MM_FLAGS for one of the two. EXCEPT is a
# regular expression for sources that are skipped, and BECAUSE is the reason. FOLDER has the tests, if
# they are not the usual ones.
function(objc_configuration configuration)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ABI;COMPILER;FOLDER;EXCEPT;BECAUSE"
    "FLAGS;OBJC_FLAGS;M_FLAGS;MM_FLAGS;LIBRARIES;DEPENDS")
  find_configuration_obstacle(${configuration})
  if(obstacle)
    skip_tests("${obstacle}" ${configuration})
    return()
  endif()
  objc_compiler(compiler ${arg_COMPILER})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${configuration})
  file(MAKE_DIRECTORY ${folder})
  set(libraries ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  set(link -L${libraries} -Wl,-rpath,${libraries} ${arg_LIBRARIES} -lstdc++ -lm -pthread)

  if(arg_FOLDER)
    find_tests(sources ${arg_FOLDER}/*.m)
  else()
    find_tests(sources language/*.m language/*.mm abi/${arg_ABI}/*.m abi/${arg_ABI}/*.mm)
  endif()
  list(FILTER sources EXCLUDE REGEX "\\..*\\.")
  set(outputs "")
  foreach(source ${sources})
    string(REGEX REPLACE "\\.mm?$" "" stem ${source})
    string(REPLACE / . name ${stem})
    set(program ${folder}/${name})
    find_objc_obstacle(${source} ${arg_ABI} ${arg_COMPILER})
    if(NOT obstacle AND arg_EXCEPT AND source MATCHES "${arg_EXCEPT}")
      set(obstacle "${arg_BECAUSE}")
    endif()
    add_test_or_skip(${configuration}.${name} ${CMAKE_CROSSCOMPILING_EMULATOR} ${program})
    if(obstacle)
      continue()
    endif()
    set(objects "")
    file(GLOB parts CONFIGURE_DEPENDS ${stem}.*m ${stem}.*.c ${stem}.*.cpp)
    foreach(part ${parts})
      cmake_path(GET part EXTENSION extension)
      objc_compile(object ${part} ${program}${extension}.o)
      if(extension MATCHES "^(.*)\\.plugin\\.")
        # The program exports the harness and its classes to its plug-ins.
        set(plugin ${program}${CMAKE_MATCH_1}.so)
        add_custom_command(OUTPUT ${plugin} DEPENDS ${object} miniobjc_nonshared ${arg_DEPENDS}
          VERBATIM COMMAND ${compiler} -shared ${object} ${link} -o ${plugin})
        list(APPEND outputs ${plugin})
      else()
        list(APPEND objects ${object})
      endif()
    endforeach()
    add_custom_command(OUTPUT ${program} DEPENDS ${objects} check miniobjc_nonshared ${arg_DEPENDS}
      VERBATIM COMMAND ${compiler} -rdynamic ${objects} $<TARGET_FILE:check> ${link} -o ${program})
    list(APPEND outputs ${program})
  endforeach()
  add_custom_target(${configuration} ALL DEPENDS ${outputs})
  add_dependencies(${configuration} miniobjc)
endfunction()
