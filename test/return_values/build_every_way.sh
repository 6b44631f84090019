#!/bin/bash
# build_every_way.sh LIBDIR ABI HARNESS LAUNCHER COMPILER [FLAG...]
# Builds the tests of this folder with each kind of code, linker and binding, and runs them.
set -euo pipefail

libdir=$1 abi=$2 harness=$3
read -ra launcher <<<"$4"
compiler=("${@:5}" -g0 -Wno-unused-command-line-argument)
sources=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

runtime=(-L"$libdir" "-Wl,-rpath,$libdir:$work" -lminiobjc)
[[ $abi != apple ]] || runtime[2]=-lminiobjc-apple
landing_pads=-fcf-protection
[[ $("${compiler[@]}" -dumpmachine) != aarch64* ]] || landing_pads=-mbranch-protection=standard

linkers=()
for linker in bfd gold lld mold; do
  if "${compiler[@]}" -fuse-ld=$linker -Wl,--version &>/dev/null; then
    linkers+=("$linker")
  else
    echo "skipped: $linker is not installed"
  fi
done

# check program|library FLAG...
check() {
  "${compiler[@]}" "${@:2}" -fobjc-arc -fobjc-arc-exceptions -c "$sources/taken.m"
  # These callers have to be short, close together, and end in jumps.
  "${compiler[@]}" "${@:2}" -O2 -falign-functions=1 -c "$sources/left.m"
  for linker in "${linkers[@]}"; do
    for binding in lazy now; do
      link=("${compiler[@]}" "${@:2}" -fuse-ld="$linker" "-Wl,-z,$binding,--no-as-needed")
      if [[ $1 == program ]]; then
        "${link[@]}" taken.o left.o "$harness" "${runtime[@]}" -o program
      else
        # A linker gives its stubs landing pads if every input has them, which start files may not.
        "${link[@]}" -shared -nostartfiles taken.o left.o "${runtime[@]}" -o libtests.so
        "${link[@]}" -rdynamic -L. -ltests "$harness" "${runtime[@]}" -o program
      fi
      echo "$*, $linker, $binding"
      "${launcher[@]}" ./program >log 2>&1 || { cat log && false; }
    done
  done
}

check program -O0 -fPIE -pie
check program -Os -fno-pic -no-pie
check program -O2 -fPIE -pie -fno-plt
check library -O2 -fPIC $landing_pads
