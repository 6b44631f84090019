#!/usr/bin/env bash
# Times same_source.m on Debian's GNUstep Base: by GCC on its own runtime, and by clang on the
# miniobjc that pkg-config finds. The builds take turns, and the least time of each is printed.
set -euo pipefail
source=$(dirname "$(realpath "$0")")/same_source.m
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

read -ra gcc_flags <<<"$(gnustep-config --objc-flags) $(gnustep-config --base-libs)"
our_flags=$(pkg-config --cflags --libs miniobjc-foundation)
read -ra our_flags <<<"$our_flags"
gcc -std=gnu11 -O2 "$source" "${gcc_flags[@]}" -o gcc
"${CLANG:-clang}" -O2 "$source" "${our_flags[@]}" -lm -o manual
"${CLANG:-clang}" -O2 -fobjc-arc "$source" "${our_flags[@]}" -lm -o arc

for _ in 1 2 3; do
  for build in gcc manual arc; do
    "./$build" | sed "s/^/$build\t/"
  done
done | awk -F '\t' '
  !($2 in seen) { seen[$2]; order[count++] = $2 }
  !(($1, $2) in least) || $3 < least[$1, $2] { least[$1, $2] = $3 }
  END {
    print "| nanoseconds to | GCC | miniobjc | miniobjc with ARC |\n| --- | ---: | ---: | ---: |"
    for (i = 0; i < count; i++)
      printf "| %s | %.0f | %.0f | %.0f |\n", order[i], least["gcc", order[i]],
        least["manual", order[i]], least["arc", order[i]]
  }'
