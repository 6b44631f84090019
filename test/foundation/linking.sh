#!/usr/bin/env bash
# linking.sh BUILD_DIRECTORY LIBDIR CLANG: the ways to link with the Foundation, against an installation.
# The programs run with no variable set.
set -euo pipefail
clang=$3 here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ulimit -c 0
cmake --install "$1" --prefix prefix >/dev/null
export PKG_CONFIG_PATH=$work/prefix/$2/pkgconfig PATH=$work/prefix/bin:$PATH
read -ra cflags <<<"$(pkg-config --cflags miniobjc-foundation)"
read -ra libs <<<"$(pkg-config --libs miniobjc-foundation)"
read -ra headers <<<"$(printf '%s\n' "${cflags[@]}" | grep -e ^-isystem)"
drop_in=$(pkg-config --variable=dropindir miniobjc)

# expect MESSAGE STATUS COMMAND...: the command prints this, or nothing at all, and ends that way.
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  if [[ $status != "$2" || $output != *"$1"* || (-z $1 && -n $output) ]]; then
    echo "FAILED: ${*:3} gave status $status and: $output"
    exit 1
  fi
}

link_and_run() {
  expect '' 0 "$@" -o program
  expect '' 0 env -i ./program
}

"$clang" -fobjc-arc -O1 -fPIC "${cflags[@]}" -c "$here/linked.m"
"$clang" -fobjc-arc -O1 -fno-pic "${cflags[@]}" -c "$here/linked.m" -o fixed.o
for linker in bfd gold lld mold; do
  if ! "$clang" "-fuse-ld=$linker" -Wl,--version &>/dev/null; then
    echo "skipped: $linker is not installed"
    continue
  fi
  link_and_run "$clang" "-fuse-ld=$linker" -Wl,--as-needed,--gc-sections linked.o "${libs[@]}"
  link_and_run "$clang" "-fuse-ld=$linker" -no-pie fixed.o "${libs[@]}"
done

# All the Objective-C is in a library, which a C program links or opens.
"$clang" -shared linked.o "${libs[@]}" -o liblinked.so
link_and_run "$clang" "$work/liblinked.so"
link_and_run "$clang" "$here/opener.c"

# A program that already has the Foundation needs both libraries in front of it.
gcc "$here/opener.c" -Wl,--no-as-needed -lgnustep-base -lobjc -o program
host=(env "LD_LIBRARY_PATH=$drop_in")
expect '' 0 "${host[@]}" LD_PRELOAD=libminiobjc-foundation.so.1:libminiobjc.so.1 ./program
expect 'not bound to miniobjc' 134 "${host[@]}" LD_PRELOAD=libminiobjc-foundation.so.1 ./program

# A library that GCC compiled, which asks for GCC's runtime before the flags have had their say.
gcc -shared -fPIC "${headers[@]}" "$here/early.m" -lgnustep-base -lobjc -o libearly.so
miniobjc imports libearly.so >imports.m
expect '' 0 grep -q 'MINIOBJC_IMPORT_IVAR(Gauge, level, 16)' imports.m
link_and_run "$clang" "${cflags[@]}" linked.o imports.m "$work/libearly.so" "${libs[@]}"
expect 'imports needs a library' 125 miniobjc imports
expect 'libabsent.so: cannot open' 125 miniobjc imports libabsent.so
expect 'libm.so.6 exports no class' 125 miniobjc imports libm.so.6
expect 'cannot write' 125 sh -c 'miniobjc imports libearly.so >/dev/full'

"$clang" linked.o -lgnustep-base "${libs[@]}" -o program
expect 'before -lgnustep-base' 134 ./program

# The two lines of docs/gcc-abi.md, and the mistake of leaving GCC's runtime to load too.
gcc=(gcc -std=gnu11 "${headers[@]}" -fconstant-string-class=NSConstantString "$here/classic.m")
read -ra flags <<<"$(pkg-config --cflags --libs miniobjc-gcc)"
link_and_run "${gcc[@]}" "${flags[@]}" -lgnustep-base
link_and_run "${gcc[@]}" -lgnustep-base "${flags[@]}"
link_and_run "${gcc[@]}" -lgnustep-base -lobjc "-Wl,-rpath,$drop_in"
"${gcc[@]}" "-L$drop_in" -lobjc -lgnustep-base "-Wl,-rpath,$drop_in/.." -o program
expect 'libobjc.so.4' 134 ./program

# GNUstep's ABI is refused by the headers, and by the loader if they are not used.
read -ra flags <<<"$(pkg-config --cflags --libs miniobjc-gnustep)"
refusal="cannot use a Foundation that GCC compiled"
expect "$refusal" 1 "$clang" "${headers[@]}" "$here/classic.m" "${flags[@]}" -lgnustep-base
echo 'id text = @"text"; int main(void) {}' |
  "$clang" -xobjective-c -include objc/NSObject.h - "${flags[@]}" "${libs[@]}" -o program
expect "$refusal" 134 ./program
