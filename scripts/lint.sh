#!/usr/bin/env bash
# Runs the formatters and linters on the whole tree. It needs the build of ./test.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh git clang-format-19 clang-tidy-19 shellcheck python3-venv
tools=build/lint-tools
[[ -x $tools/bin/pip ]] || /usr/bin/python3 -m venv "$tools"
"$tools/bin/pip" install --quiet ruff==0.14.0

files() { git ls-files -z --cached --others --exclude-standard "$@"; }
files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
"$tools/bin/ruff" format --no-cache --check
"$tools/bin/ruff" check --no-cache
files '*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy-19 --quiet -p "$(realpath build/bin/..)" 2>&1 |
  sed '/ warnings\? generated/d'
