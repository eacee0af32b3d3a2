#!/usr/bin/env bash
# Builds StarSEM and runs every test. Arguments go to ctest.
set -euo pipefail
root=$(dirname "$0")
"$root/scripts/build.sh" --tests
ctest --test-dir "$(realpath "$root/build/${STARSEM_PRESET:-bin/..}")" --no-tests=error --verbose "$@"
