# The return-value handshake reads its caller's machine code, which differs with the compiler's
# options and with the linker. A sanitizer adds code of its own there.
foreach(version ${MINIOBJC_CLANG_VERSIONS})
  objc_compiler(compiler clang-${version})
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  foreach(abi gnustep apple)
    get_target_property(flags miniobjc_${abi} MINIOBJC_FLAGS)
    find_obstacle(UNSANITIZED)
    add_test_or_skip(return_values.${abi}-clang${version} ${CMAKE_CURRENT_SOURCE_DIR}/build_every_way.sh
      ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${abi} $<TARGET_FILE:check> "env ${emulator}" ${compiler} ${flags})
  endforeach()
endforeach()
