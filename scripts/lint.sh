#!/usr/bin/env bash
# Runs the formatters and linters on the whole tree. It needs the build of ./test.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh git clang-format-19 clang-tidy-19 shellcheck python3-venv libamdhip64-dev
tools=build/lint-tools
[[ -x $tools/bin/pip ]] || /usr/bin/python3 -m venv "$tools"
"$tools/bin/pip" install --quiet ruff==0.14.0 mypy==1.18.2

files() { git ls-files -z --cached --others --exclude-standard "$@"; }
files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format-19 --dry-run --Werror
# Debian's fmt 9 compiles these, and fmt 12 does not.
{
  git grep -l '<fmt/core.h>' -- '*pp' || true
  git grep -l 'fmt::join' -- '*pp' | xargs grep -L '<fmt/ranges.h>' || true
} | awk '{ print $0 ": include <fmt/format.h>, and <fmt/ranges.h> for join" } END { exit NR > 0 }'
files '*.sh' '*.sbatch' .ci/run | xargs -0 shellcheck
"$tools/bin/ruff" format --no-cache --check
"$tools/bin/ruff" check --no-cache
"$tools/bin/mypy" --cache-dir="$tools/cache"

tidy() {
  xargs -0 -I {} -P "$(nproc)" clang-tidy-19 --quiet --config-file=.clang-tidy {} "$@" 2>&1 |
    sed -u '/ warnings\? generated/d'
}
# The build joins source files into larger units: read those, and then the files that it leaves out.
build=$(realpath "build/${STARSEM_PRESET:-bin/..}")
{
  sed -n 's/^ *"file": "\(.*\.c[px][px]\)".*/\1/p' "$build/compile_commands.json" | tr '\n' '\0'
  files 'examples/*.cpp' 'tests/*/mutate.cpp' 'miniapp/runtime/gpu/*.cpp' | sed -z "s|^|$PWD/|"
} | sort -zu | tidy -p "$build" --extra-arg=-I"$PWD"{,/include}
# This clang cannot read CUDA 13's headers, so it reads the GPU code as HIP.
{
  printf '%s\0' "$build"/gpu_codelets.cu codelets/waves/{force,kernels}/gpu.cu
  files '*.cu' ':!codelets/*/gpu.cu'
} | tidy -- -x hip --cuda-host-only -nogpulib --rocm-path=/usr --hip-version=5.2.0 \
  -std=c++20 -DSTARSEM_HIP -I"$PWD"{,/include}
