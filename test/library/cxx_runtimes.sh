#!/bin/bash
# cxx_runtimes.sh CLANG LIBDIR: a program and its plug-ins keep the C++ runtime that they chose.
set -euxo pipefail
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cc=("$1" "-I$here/../../include" -fobjc-runtime=gnustep-2.2 -fPIC -Wno-unused-command-line-argument)
cxx=("${cc[@]}" --driver-mode=g++ -std=c++17)
runtime=("-L$2" "-Wl,-rpath,$2" -lminiobjc)

"${cc[@]}" -c "$here/cxx_host.m"
"${cc[@]}" cxx_host.o "${runtime[@]}" -o host
for library in libc++ libstdc++; do
  "${cxx[@]}" "-stdlib=$library" -x c++ "$here/cxx_plugin.mm" -shared -o plain.so
  ./host ./plain.so
  "${cxx[@]}" "-stdlib=$library" -c "$here/cxx_plugin.mm"
  "${cxx[@]}" "-stdlib=$library" cxx_plugin.o -shared "${runtime[@]}" -o mixed.so
  ./host ./mixed.so
  link=("${cxx[@]}" "-stdlib=$library" cxx_host.o cxx_plugin.o "${runtime[@]}"
    "-Wl,--export-dynamic-symbol=works")
  "${link[@]}" -o whole
  ./whole
done
"${link[@]}" -static-libstdc++ -o whole
./whole

# AddressSanitizer wraps __cxa_throw even where there is none.
gcc -fsanitize=address cxx_host.o "${runtime[@]}" -o checked
gcc -x c - -shared -o plain.so <<<'_Bool works(void) { return 1; }'
ASAN_OPTIONS=detect_leaks=0 ./checked ./plain.so
