# The return-value handshake reads its caller's machine code, which differs with the compiler's
# options and with the linker. A sanitizer adds code of its own there.
find_obstacle(UNSANITIZED)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)

# The oldest clang builds for one ABI, and the newest for the other.
set(abis gnustep apple)
list(GET MINIOBJC_CLANG_VERSIONS 0 -1 versions)
foreach(abi version IN ZIP_LISTS abis versions)
  objc_compiler(compiler clang-${version})
  get_target_property(flags miniobjc_${abi} MINIOBJC_FLAGS)
  add_test_or_skip(return_values.${abi} ${CMAKE_CURRENT_SOURCE_DIR}/build_every_way.sh
    ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${abi} $<TARGET_FILE:check> "env ${emulator}" ${compiler} ${flags})
endforeach()
