#!/usr/bin/env bash
# The C++ calls in same_code.cpp compile to the instructions of the C calls beside them.
set -euo pipefail
compiler=$1
here=$(dirname "$0")

instructions() {
  "$compiler" -std=c++17 -O2 -I"$here/../../include" "$@" -S "$here/same_code.cpp" -o - |
    sed -nE 's/\s*(\/\/|# ).*//; s/\.L\w+/LABEL/g; /^\s+[a-z]/p'
}

c=$(instructions -DIN_C)
cpp=$(instructions)
grep -q objc_msgSend <<<"$c"
diff <(echo "$c") <(echo "$cpp")
