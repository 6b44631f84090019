# Apple's ABI on ELF. clang emits no call that registers an image, so the linker adds an object that
# makes one: see runtime/abi/apple/image/.

file(GLOB sources CONFIGURE_DEPENDS ${runtime}/abi/apple/image/*.cpp)
add_library(miniobjc_apple_nonshared STATIC ${sources})
set_target_properties(miniobjc_apple_nonshared PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(miniobjc_apple_nonshared PRIVATE ${runtime} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(miniobjc_apple_nonshared PRIVATE ${landing_pads} -fno-lto -fno-sanitize=all)
add_dependencies(miniobjc miniobjc_apple_nonshared)
configure_file(${runtime}/abi/apple/image/keep.ld ${libraries}/libminiobjc-apple.ld COPYONLY)

# What -lminiobjc-apple finds. With an archive, and not a bare object, it may be named twice.
miniobjc_add_reference(miniobjc_apple_start miniobjc_apple_image)
miniobjc_add_linker_script(libminiobjc-apple.so
  miniobjc_apple_start.o libminiobjc_apple_nonshared.a libminiobjc_nonshared.a ${soname})

miniobjc_add_abi(apple -fobjc-runtime=macosx-10.15 -fno-constant-cfstrings -fblocks -fobjc-exceptions)
# The archive comes first, so that --as-needed sees its call into the runtime.
set_property(TARGET miniobjc_apple PROPERTY INTERFACE_LINK_LIBRARIES
  $<TARGET_FILE:$<TARGET_NAME:miniobjc_apple_nonshared>> miniobjc)
target_link_options(miniobjc_apple INTERFACE LINKER:--undefined=miniobjc_apple_image)
# lld looks for libminiobjc-apple.ld on the library path.
target_link_directories(miniobjc_apple INTERFACE
  $<BUILD_INTERFACE:${libraries}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)

install(TARGETS miniobjc_apple miniobjc_apple_nonshared EXPORT miniobjc)
install(FILES ${libraries}/libminiobjc-apple.so ${libraries}/libminiobjc-apple.ld TYPE LIB)

# Install.cmake installs this folder.
get_target_property(flags miniobjc_apple MINIOBJC_FLAGS)
list(JOIN flags " " flags)
configure_file(${CMAKE_CURRENT_LIST_DIR}/miniobjc-apple.pc.in pkgconfig/miniobjc-apple.pc @ONLY)
