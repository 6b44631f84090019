#!/usr/bin/env bash
# check.sh MODEL [FAULT]: searches every state of a model with spin. It must hold as it is, and
# violate an assertion with the macro FAULT defined.
set -euo pipefail

model=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

spin ${2:+"-D$2"} -a "$model"
cc -w -DSAFETY -o pan pan.c
./pan -n -w20 | tee report

if (($# > 1)); then
  grep -q 'assertion violated' report
else
  grep -q 'errors: 0' report && ! grep -qE 'Search not completed|max search depth too small' report
fi
