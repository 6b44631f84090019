#!/usr/bin/env bash
# Gets miniobjc as a user would, outside the checkout, and builds and runs the README's programs.
#
#   route.sh ROUTE BUILD_DIRECTORY
#
#   prefix     installs it, then moves the installation
#   deb        unpacks the Debian package into a folder
#   installed  installs that package on this system, and removes it again; needs root
#   fetched    builds it with FetchContent from a git repository, without mimalloc
set -euo pipefail
route=$1
build=$(realpath "$2")
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "$route: $*" >&2
  exit 1
}

setting() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

has_foundation=$(find "$build/pkgconfig" -name miniobjc-foundation.pc)

# A block of code in the README starts with a comment that names its file.
cp -r "$root/test/package/consumer" .
awk '/^```/ { file = ""; first = 1; next }
     first && /^\/\/ [a-z]+\.[a-z]+$/ { file = "consumer/" $2 }
     { first = 0 }
     file { print > file }' "$root/README.md"
mkdir bin
ln -s "$(setting MINIOBJC_CLANG)" bin/clang
PATH=$scratch/bin:$PATH

# Runs the commands of the README's console session, which must print what it shows.
replay_session() {
  local session line
  # shellcheck disable=SC2016
  session=$(sed -n '/^```console$/,/^```$/{/^```/!p}' "$root/README.md")
  [[ $session ]] || fail "the README has no console session"
  if [[ ! $has_foundation ]]; then
    echo "skipped: this build has no miniobjc-foundation"
    session=$(awk '/^\$ / { omitted = /miniobjc-foundation/ } !omitted' <<<"$session")
  fi
  while IFS= read -r line; do
    [[ $line == '$ '* ]] || continue
    echo "$line"
    (cd consumer && bash -c "${line:2}" </dev/null 2>&1) || echo "exit status $?"
  done <<<"$session" | diff <(echo "$session") -
}

build_consumer() {
  OBJC=clang cmake -S consumer -B consumer/build -G Ninja "$@"
  cmake --build consumer/build
  ctest --test-dir consumer/build --output-on-failure | tee results
  grep -q "failed out of $((${has_foundation:+1} + 5))\$" results || fail "tests other than the consumer's own were run"
}

use_prefix() {
  local libdir
  libdir=$1/$(setting CMAKE_INSTALL_LIBDIR)
  if grep -rIl -e "$root" -e "$build" -e "$scratch" "$1"; then
    fail "these files name the place where they were built or installed"
  fi
  if /sbin/ldconfig -n -X "$libdir" "$libdir/miniobjc" 2>&1 | grep .; then
    fail "ldconfig complains of the installation"
  fi
  PATH=$1/bin:$PATH PKG_CONFIG_PATH=$libdir/pkgconfig LD_LIBRARY_PATH=$libdir replay_session
  build_consumer -DCMAKE_PREFIX_PATH="$1" "${@:2}"
}

make_deb() {
  cpack --config "$build/CPackConfig.cmake" -B package
  mv package/miniobjc_*.deb miniobjc.deb
}

gcc_runtime() { ldd "$(command -v lsar)" | grep -o '/[^ ]*/libobjc\.so\.4'; }

case $route in
prefix)
  cmake --install "$build" --prefix first >/dev/null
  mv first moved
  use_prefix "$scratch/moved" -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold
  ;;
deb)
  make_deb
  [[ $(setting MINIOBJC_MIMALLOC) != ON || $(dpkg-deb --field miniobjc.deb Depends) == *mimalloc* ]] ||
    fail "the package does not depend on mimalloc"
  dpkg-deb --extract miniobjc.deb unpacked
  if find unpacked -name 'libobjc*' -o -name objc | grep -v /miniobjc/; then
    fail "these would clash with another runtime's files"
  fi
  if dpkg-deb --field miniobjc.deb Depends | grep -E 'gnustep|libobjc'; then
    fail "the runtime must install without these"
  fi
  use_prefix "$scratch/unpacked/usr"
  ;;
installed)
  ! dpkg-query --status miniobjc &>/dev/null || fail "miniobjc is installed already: remove it first"
  make_deb
  before=$(gcc_runtime)
  trap 'dpkg --purge miniobjc; rm -rf "$scratch"' EXIT
  dpkg --install miniobjc.deb
  [[ $(gcc_runtime) == "$before" ]] || fail "the package displaced GCC's runtime"
  replay_session
  build_consumer
  ;;
fetched)
  # A repository of the files as they are now, whether or not they are committed.
  mkdir repository
  tar -C "$root" --exclude=./build --exclude=./.git -c . | tar -C repository -x
  git() { command git -C repository -c user.name=test -c user.email=test@localhost "$@"; }
  git init --quiet --initial-branch=main
  git add .
  git commit --quiet --no-gpg-sign --no-verify --message=Snapshot
  # Nothing else builds the runtime with the oldest clang.
  if command -v clang++-14 >/dev/null; then
    export CC=clang-14 CXX=clang++-14
  else
    echo "skipped: clang-14 is not installed"
  fi
  # This is also the build with no Foundation.
  has_foundation=
  # A debug build is the quickest to compile. The rest are settings that must not break miniobjc.
  build_consumer -DREPOSITORY="file://$scratch/repository" -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_{C,CXX}_FLAGS_DEBUG= -DMINIOBJC_MIMALLOC=OFF -DMINIOBJC_UNITY=ON --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,mimalloc}=ON -DCMAKE_DEBUG_POSTFIX=d -DCMAKE_UNITY_BUILD=ON \
    -DMINIOBJC_FOUNDATION=OFF -DCMAKE_CXX_FLAGS='-fno-exceptions -fno-rtti -fvisibility=hidden'
  output=$(consumer/build/_deps/miniobjc-build/bin/miniobjc run consumer/build/size 2>&1)
  [[ $output == 'NSObject has 8 bytes' ]] || fail "the command printed: $output"
  ;;
*) fail "there is no such route" ;;
esac
