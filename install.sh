#!/usr/bin/env bash
# install.sh PREFIX
# Builds StarSEM, and installs the program, the library and the headers under PREFIX.
set -euo pipefail
prefix=${1:?usage: install.sh PREFIX}
root=$(dirname "$0")
"$root/scripts/build.sh"
cmake --install "$(realpath "$root/build/bin/..")" --prefix "$(realpath -m "$prefix")"
