# Each compiler meets both optimisation levels and both linkers. abi/apple_linking/ has the rest.
set(bfd -fuse-ld=bfd)
set(lld -fuse-ld=lld -Wl,--gc-sections)
set(linkers bfd lld)
set(levels O0 O2)
foreach(version ${MINIOBJC_CLANG_VERSIONS})
  foreach(level linker IN ZIP_LISTS levels linkers)
    objc_configuration(apple-clang${version}-${level}-${linker} ABI apple COMPILER clang-${version}
      FLAGS -${level} LIBRARIES ${${linker}} -lminiobjc-apple DEPENDS miniobjc_apple_nonshared)
  endforeach()
  list(REVERSE linkers)
endforeach()
