#!/bin/sh
# Usage: arms.sh COUNT REGISTER
# Prints a Hexagon switch, with a final frame, whose arms all write REGISTER.
# shellcheck disable=SC2016
join=$(($1 + 1))
printf '%s\n' '---' 'name: f' 'tracksRegLiveness: true' 'frameInfo:' '  isCalleeSavedInfoValid: true'
printf 'body: |\n  bb.0:\n    successors: %s\n' "$(seq -s ', ' -f '%%bb.%g' "$1")"
printf '    liveins: $r0, $r1, $r31\n    J2_jumpr $r1, implicit-def dead $pc\n'
for arm in $(seq "$1"); do
  printf '  bb.%s:\n    successors: %%bb.%s\n    liveins: $r0, $r31\n' "$arm" "$join"
  printf '    $%s = A2_addi $r0, %s\n    J2_jump %%bb.%s, implicit-def dead $pc\n' "$2" "$arm" "$join"
done
printf '  bb.%s:\n    liveins: $r0, $%s, $r31\n    S2_storeri_io $r0, 0, $%s\n' "$join" "$2" "$2"
printf '    PS_jmpret $r31, implicit-def dead $pc\n...\n'
