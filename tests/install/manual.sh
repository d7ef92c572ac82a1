#!/usr/bin/env bash
# usage: manual.sh MIRFIX PAGE
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
mirfix=$1

for command in '' check live blame rules; do
  "$mirfix" ${command:+"$command"} --help | grep -oE -- '--[a-z][a-z-]+'
done >names
"$mirfix" rules | sed '/^$/,$d; s/ .*//' >>names

sed 's/\\f[BIR]//g; s/\\-/-/g' "$2" >page
while read -r name; do
  holds page "$name"
done <names
