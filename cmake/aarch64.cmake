# Cross-compiles for arm64 with Debian's multiarch packages, and runs the results under qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_OBJC_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_OBJCXX_COMPILER_TARGET aarch64-linux-gnu)
# The child of a threaded program's fork can otherwise hang in qemu, on a lock of GLib's allocator.
set(CMAKE_CROSSCOMPILING_EMULATOR env G_SLICE=always-malloc qemu-aarch64 -cpu max,pauth-impdef=on)
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig)
