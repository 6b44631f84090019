#!/bin/sh
# Runs Debian's lsar, which was compiled by GCC for GCC's runtime, on miniobjc.
#
#   debian_binary.sh LIBDIR/miniobjc
set -eu
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
# LD_PRELOAD cannot hold a path with a space.
dropin=$scratch/miniobjc
ln -s "$(realpath "$1")" "$dropin"
tar -cf "$scratch/example.tar" -C "$(dirname "$0")" debian_binary.sh

echo "The runtimes that load:"
LD_PRELOAD=$dropin/libobjc.so.4 LD_TRACE_LOADED_OBJECTS=1 lsar | grep -o '/[^ ]*objc\.so[^ ]*'
echo "The archive:"
LD_PRELOAD=$dropin/libobjc.so.4 lsar "$scratch/example.tar"
