# shellcheck shell=bash
# Installs packages and builds. The scripts beside this file source it.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build=$root/build

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

has_command() { command -v "$1" >/dev/null; }

has_header() { "${CXX:-c++}" -x c++ -E -include "$1" /dev/null >/dev/null 2>&1; }

# Without dpkg, looks for what the package provides.
has_package() {
  if has_command dpkg-query; then
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
    return
  fi
  case $1 in
    bsdutils) has_command script ;;
    catch2) has_header catch2/catch.hpp ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    graphviz) has_command dot ;;
    libcli11-dev) has_header CLI/Version.hpp ;;
    libfmt-dev) has_header fmt/core.h ;;
    libzstd-dev) has_header zstd.h ;;
    lld-22) has_command ld.lld-22 || has_command ld.lld ;;
    llvm-22-dev) has_command llvm-config-22 || [[ $(llvm-config --version 2>&1) == 22.* ]] ;;
    llvm-*-dev) has_command "llvm-config-${1//[^0-9]/}" ;;
    llvm-*-tools) has_command "FileCheck-${1//[^0-9]/}" || has_command FileCheck ;;
    llvm-*) has_command "llc-${1#llvm-}" ;;
    ninja-build) has_command ninja ;;
    qemu-user) has_command qemu-arm ;;
    zlib1g-dev) has_header zlib.h ;;
    *) has_command "$1" ;;
  esac
}

# Elsewhere than on Debian 12 a missing package is only named, since the same
# software may be there under another name.
require_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  for package; do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! is_debian_12; then
    echo "warning: missing packages, by their Debian 12 names: ${missing[*]}" >&2
    return 0
  fi
  if ((EUID != 0)); then
    if ! has_command sudo; then
      echo "error: missing packages; as root, run: apt-get install ${missing[*]}" >&2
      return 2
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  "${apt[@]}" update </dev/null
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null
}

# Prints a setting of build/, or nothing.
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt" 2>/dev/null || true; }

# The folder of LLVMConfig.cmake, if one is chosen yet.
llvm_dir() {
  local chosen
  chosen=$(cached LLVM_DIR)
  [[ $chosen && $chosen != *NOTFOUND ]] || chosen=${LLVM_DIR:+$(readlink -m "$LLVM_DIR")}
  echo "$chosen"
}

require_build_packages() {
  local packages=(g++ cmake ninja-build libcli11-dev libfmt-dev zlib1g-dev libzstd-dev)
  case $(llvm_dir) in
    '' | /usr/lib/llvm-22/*) packages+=(llvm-22-dev lld-22) ;;
  esac
  require_packages "${packages[@]}" "$@"
}

require_test_packages() {
  require_build_packages catch2 clang-22 llvm-22 llvm-22-tools llvm-19 qemu-user \
    graphviz git jq python3 bsdutils dpkg-dev file
}

is_configured() { [[ -e $build/build.ninja || -e $build/Makefile ]]; }

# Takes options for CMake. An existing build/ keeps its other settings.
configure() {
  local options=("$@") llvm
  llvm=$(llvm_dir)
  [[ -e $build/CMakeCache.txt ]] || options+=(-G Ninja)
  [[ -z $llvm ]] || options+=("-DLLVM_DIR:PATH=$llvm")
  cmake -S "$root" -B "$build" "${options[@]}"
}

cores() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# Takes options for `cmake --build`.
compile() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}" "$@"
}
