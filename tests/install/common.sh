# shellcheck shell=bash
# Moves to a new folder outside the checkout, which is removed at the end.

set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# usage: expect STATUS COMMAND...   Leaves the output in the files out and err.
expect() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  cat out err
  ((status == $1)) || fail "exit status $status instead of $1 from: ${*:2}"
}

# usage: holds FILE TEXT
holds() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
