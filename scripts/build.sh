#!/usr/bin/env bash
# build.sh [--tests]
# Installs what is missing, and builds the programs into build/bin.
# STARSEM_PRESET is cpu, cuda or hip; by default cuda if the toolkit is there.
# STARSEM_CMAKE_OPTIONS are passed to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(g++ make cmake ninja-build pkg-config xz-utils libhwloc-dev libopenmpi-dev openmpi-bin
  libboost-program-options-dev libeigen3-dev libfmt-dev libhdf5-openmpi-dev libtomlplusplus-dev
  libgeographiclib-dev libmetis-dev libmseed-dev libmuparser-dev libnanoflann-dev libpugixml-dev
  nlohmann-json3-dev python3-h5py python3-matplotlib)
read -ra options <<<"${STARSEM_CMAKE_OPTIONS:-}"
# Debian's packages serve Debian's Python, whichever comes first on the path.
[[ ! -e /etc/debian_version ]] || options+=(-DPython3_EXECUTABLE=/usr/bin/python3)
target=starsem_cli
test_tools=build/test-tools
if [[ ${1:-} == --tests ]]; then
  packages+=(libgtest-dev libgmock-dev python3-pytest python3-pytest-xdist python3-scipy python3-venv gmsh
    python3-dev python3-mpi4py python3-tomli-w python3-tqdm)
  # The tests of batch jobs start a private Slurm cluster, which only root can.
  ((EUID != 0)) || packages+=(slurmctld slurmd slurm-client munge iproute2)
  options+=(-DSTARSEM_TESTS=ON "-DSTARSEM_TEST_PYTHON=$PWD/$test_tools/bin/python"
    -DSTARSEM_PYTHON=ON "-DPython_EXECUTABLE=$PWD/$test_tools/bin/python")
  target=all
fi

PATH=$PATH:/usr/local/cuda/bin:/opt/rocm/bin
preset=${STARSEM_PRESET:-$(command -v nvcc >/dev/null && echo cuda || echo cpu)}
if [[ $preset == hip ]]; then
  export HIP_PLATFORM=amd # Left to itself, hipcc prefers a CUDA toolkit if it finds one.
  command -v hipcc >/dev/null || packages+=(hipcc libamdhip64-dev rocm-device-libs)
fi
scripts/install-packages.sh "${packages[@]}"
if [[ $target == all ]]; then # Debian has no nanobind or ObsPy, nor a VTK with XDMF.
  [[ -x $test_tools/bin/pip ]] || PATH=/usr/bin:$PATH python3 -m venv --system-site-packages $test_tools
  $test_tools/bin/pip install --quiet nanobind==3.1.0 obspy==1.5.2 pyasdf==0.8.2 vtk==9.7.2 'numpy<2' >&2
fi

PKG_CONFIG_PATH=$(scripts/find-starpu.sh "$preset")${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export PKG_CONFIG_PATH

# Unlike -G, this leaves its generator to a folder that is configured already.
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
cmake --preset "$preset" --log-level=WARNING "${options[@]}" >/dev/null
cmake --build --preset "$preset" --target "$target" >&2
ln -sfn "$preset/bin" build/bin
