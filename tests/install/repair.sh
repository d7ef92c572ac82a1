#!/usr/bin/env bash
# usage: repair.sh MIRFIX SAMPLE
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
mirfix=$1 sample=$2

expect 0 "$mirfix" --version
holds out '(LLVM 22.'
cp "$sample" broken.mir
expect 1 "$mirfix" check broken.mir
expect 0 "$mirfix" broken.mir -o repaired.mir
expect 0 "$mirfix" check repaired.mir
expect 0 "$(dirname "$0")/../lit/edits" broken.mir repaired.mir
# The sample's FIX lines quote its repair.
sed -nE 's/^# FIX(-NEXT|-EMPTY)?://p' "$sample" >expected
mv out edits
expect 0 diff -u expected edits
