#!/usr/bin/env bash
# usage: dump-and-check.sh SCRIPT MIRFIX LLC FAULTY-MIR
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
run=("$1" --mirfix "$2" --llc "$3")
faulty=$4

mkdir -p work/ir/deep
cd work
cat >a.ll <<'END'
target triple = "hexagon"
define i32 @f(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
END

echo '# Odd names, and equal names in different folders, each get their own dump.'
for name in ir/a.ll ir/deep/a.ll "ir/it's \$(a) *.ll" $'ir/two\nlines.ll' ./-dash.ll ../a.ll; do
  cp a.ll "$name"
done
expect 0 "${run[@]}" --pass finalize-isel ir ./-dash.ll ../a.ll
holds out '6 files, 6 functions checked'
[[ $(find dumps -name '*.finalize-isel.mir' | wc -l) == 6 ]] || fail 'a dump is elsewhere'

echo '# Old dumps are not checked, and options reach both programs.'
expect 0 "${run[@]}" a.ll --llc-option=-mcpu=hexagonv73 -- --format=json
holds out '"files": 3'
holds dumps/a.ll.virtregrewriter.mir hexagonv73
expect 2 "${run[@]}" a.ll -- --disable no-such-rule

echo '# A failure of llc outranks a clean report, and writes no baseline.'
echo 'this is no IR' >bad.ll
expect 2 "${run[@]}" bad.ll a.ll
holds err 'llc failed on bad.ll'
holds out '3 files'
expect 2 "${run[@]}" bad.ll a.ll -- --write-baseline known.json
[[ ! -e known.json ]] || fail 'a partial baseline was written'
expect 2 "${run[@]}" a.ll --pass no-such-pass
expect 2 "${run[@]}" missing.ll

echo '# A back end with a fault gives 1, until a baseline lists the fault.'
cat >faulty-llc <<'END'
#!/bin/sh
for word; do
  case $word in -o=*) cp "$FAULTY" "${word#-o=}" ;; esac
done
END
chmod +x faulty-llc
run=(env "FAULTY=$faulty" "${run[@]}" --llc ./faulty-llc a.ll --)
expect 1 "${run[@]}"
holds out '[early-kill]'
expect 0 "${run[@]}" --write-baseline known.json
expect 0 "${run[@]}" --baseline known.json
