#!/usr/bin/env bash
# hip-on-nvidia.sh COMMAND...
# Runs a command, such as ./test.sh, with the HIP build aimed at an NVIDIA card.
#
# HIP 5.2's header for that platform wraps calls that CUDA 13 has removed or changed. StarSEM and
# StarPU use none of them, so a copy of the header without those wrappers goes first on the path.
set -euo pipefail

"$(dirname "$0")/install-packages.sh" hipcc libamdhip64-dev
header=hip/nvidia_detail/nvidia_hip_runtime_api.h
overlay=${STARSEM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/starsem}/hip-on-nvidia
calls='cudaMemAdvise[(]|cudaMemPrefetchAsync|cuCtxCreate|[bB]indTexture|TextureAlignmentOffset'
calls+='|KernelMultiDevice|cudaGraph[A-Za-z]*(Dependenc|Dependent|Edges)|CaptureInfo_v2|CaptureDependencies'
members='(cdprop[.]|prop->)(clockRate|memoryClockRate|computeMode|cooperativeMultiDeviceLaunch|kernelExecTimeoutEnabled);'

if [[ ! -e $overlay/$header ]]; then
  mkdir -p "$(dirname "$overlay/$header")"
  awk -v calls="$calls" -v members="$members" '
    $0 ~ members || /= cudaDevAttrCooperativeMultiDeviceLaunch/ { next }
    /^template|inline static/ { in_function = 1 }
    !in_function { print; next }
    { text = text $0 "\n" }
    /^}|[{].*}$/ { if (text !~ calls) printf "%s", text; text = ""; in_function = 0 }
  ' "/usr/include/$header" >"$overlay/$header"
  # HIP includes the header by a path relative to its own, so the including file moves too.
  cp /usr/include/hip/hip_runtime{,_api}.h "$overlay/hip/"
fi

cuda=$(dirname "$(dirname "$(realpath "$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc)")")")
export HIP_PLATFORM=nvidia STARSEM_PRESET=hip-nvidia CUDA_PATH=$cuda
export CPATH=$overlay${CPATH:+:$CPATH}
export LIBRARY_PATH=$cuda/lib64:$cuda/lib64/stubs${LIBRARY_PATH:+:$LIBRARY_PATH}
export LDFLAGS="-Wl,--allow-shlib-undefined ${LDFLAGS:-}" # The build machine may have no driver.
exec "$@"
