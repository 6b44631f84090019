#!/bin/bash
# linking.sh CLANG_VERSION LIBDIR: a Foundation's NSObject wins in every link order and under preload,
# and the built-in one links without it.
set -euo pipefail
version=$1 here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ulimit -c 0
# LD_PRELOAD cannot hold a path with a space.
lib=$work/lib
ln -s "$2" "$lib"
export LD_LIBRARY_PATH=$work:$lib/miniobjc:$lib
cc=("clang-$version" "-I$here/../../../include" -L. "-L$lib" "-L$lib/miniobjc")
objc=("${cc[@]}" -fobjc-runtime=gnustep-2.2 -Wno-unused-command-line-argument -O1)

fail() {
  echo "FAILED: $*"
  exit 1
}

# expect MESSAGE STATUS COMMAND...: the command prints this, or nothing at all, and ends that way.
expect() {
  local message=$1 wanted=$2 output status=0
  shift 2
  output=$("$@" 2>&1) || status=$?
  [[ $status == "$wanted" && $output == *"$message"* && (-n $message || -z $output) ]] ||
    fail "$* gave status $status and: $output"
}

link_and_run() {
  echo "$*"
  "${cc[@]}" ${MINIOBJC_WERROR:+-Werror -Xlinker --fatal-warnings} "$@" -o program
  expect '' 0 ./program
}

# The libraries are linked as they would be against libobjc2: by its SONAME, with no placeholder.
"${objc[@]}" -shared -fPIC "$here/root.m" -l:libobjc.so.4.6 -o libroot.so
"${objc[@]}" -shared -fPIC "$here/kit.m" -lroot -l:libobjc.so.4.6 -o libkit.so
"${objc[@]}" -c "$here/with_foundation.m" "$here/alone.m"

linkers=(bfd)
for linker in gold lld mold; do
  if "${cc[@]}" "-fuse-ld=$linker" -Wl,--version >/dev/null 2>&1; then
    linkers+=("$linker")
  else
    echo "skipped: $linker is not installed"
  fi
done
for linker in "${linkers[@]}"; do
  for flags in -pie -Wl,--gc-sections,--as-needed; do
    for order in '-lobjc -lkit -lroot' '-lkit -lobjc -lroot' '-lkit -lroot -lobjc' \
      '-lroot -lminiobjc -lkit'; do
      read -ra libraries <<<"$order"
      link_and_run "-fuse-ld=$linker" "$flags" with_foundation.o "${libraries[@]}"
    done
    link_and_run "-fuse-ld=$linker" "$flags" alone.o -lobjc
  done
done

"${objc[@]}" -c -fno-pic "$here/with_foundation.m" "$here/alone.m"
for linker in "${linkers[@]}"; do
  link_and_run "-fuse-ld=$linker" -no-pie alone.o -lobjc
  link_and_run "-fuse-ld=$linker" -no-pie with_foundation.o -lobjc -lkit -lroot
  link_and_run "-fuse-ld=$linker" -no-pie with_foundation.o -lkit -lroot -lobjc
done

for preload in "$lib/miniobjc/libobjc.so.4.6" "$lib/libminiobjc.so.1"; do
  expect '' 0 env "LD_PRELOAD=$preload" ./program
done

if [[ ${linkers[*]} == *lld* ]]; then
  "${objc[@]}" -c -flto "$here/with_foundation.m" "$here/alone.m"
  link_and_run -fuse-ld=lld -flto -Wl,--gc-sections with_foundation.o -lobjc -lkit -lroot
  link_and_run -fuse-ld=lld -flto -Wl,--gc-sections alone.o -lobjc
fi

link_and_run "$here/opens_foundation.c" -lobjc

echo 'void objc_msg_lookup_super(void) {}' | "${cc[@]}" -xc - -shared -o libother.so
expect 'libother.so is another Objective-C runtime, and was loaded first' 134 \
  env "LD_PRELOAD=$work/libother.so" ./program
expect 'libother.so is another Objective-C runtime, and should not be loaded' 0 \
  env "LD_PRELOAD=$lib/libminiobjc.so.1 $work/libother.so" ./program

echo '@interface A @end @implementation A @end int main(void) {}' |
  "${cc[@]}" -w -xobjective-c -fobjc-runtime=gnustep-1.9 - -lobjc -o program
expect 'gnustep-1.x' 134 ./program
