#!/bin/bash
# link_every_way.sh LIBDIR EMULATOR COMPILER [FLAG...]
# Links a library and a program with each linker and each kind of code, and runs the result.
set -euo pipefail

libdir=$1
read -ra emulator <<<"$2"
compiler=("${@:3}" -O1 -fobjc-arc -Wno-unused-command-line-argument)
sources=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# The runtime is named twice, as it is when two packages each require it.
runtime=(-L"$libdir" "-Wl,-rpath,$libdir:$work" -lminiobjc-apple -lminiobjc-apple)

# check LIBRARY_FLAG PROGRAM_FLAG...
check() {
  "${compiler[@]}" -fPIC "$1" -c "$sources/library.m"
  "${compiler[@]}" "${@:2}" -c "$sources/program.m"
  for linker in bfd gold lld mold; do
    echo "$linker, ${*:2}"
    link=("${compiler[@]}" -fuse-ld="$linker" "-Wl,--as-needed,--gc-sections,-z,now")
    "${link[@]}" "$1" -shared library.o "${runtime[@]}" -o libshape.so
    "${link[@]}" "${@:2}" program.o -L. -lshape "${runtime[@]}" -o program
    [[ $("${emulator[@]}" ./program) == "Shape Unused early category 4 9 square caught" ]]
  done
}

check -fdata-sections -fPIE -pie
check -fno-data-sections -fno-pic -no-pie
check -flto -flto -fPIE -pie

# A program with no class of its own, and two libraries that each have one.
for name in First Second; do
  "${compiler[@]}" -fPIC -shared -DNAME=$name "$sources/plain.m" "${runtime[@]}" -o lib$name.so
done
"${compiler[@]}" -c "$sources/plain.m"
for linker in bfd gold lld mold; do
  "${compiler[@]}" -fuse-ld="$linker" plain.o -L. -Wl,--no-as-needed -lFirst -lSecond \
    "${runtime[@]}" -o program
  "${emulator[@]}" ./program
done
