#!/usr/bin/env bash
# build-starpu.sh cpu|cuda|hip|hip-nvidia
# Builds the pinned StarPU once, in the user's cache, and prints its prefix.
# STARSEM_STARPU_TARBALL names a StarPU 1.4 tarball to build in place of the download.
set -euo pipefail

backend=${1:?usage: build-starpu.sh cpu|cuda|hip|hip-nvidia}
version=1.4.7
debian_version=$version+dfsg-2
debian_sha256=3e310ee8742307fec981ca0d83f14a974507f47f5ba589041c9aaf6d0b93b250
upstream_sha256=1eb3df551089153fe6e0b172ad95118434b4a81ea9eaa5a2c38725d0db53b13e
cache=${STARSEM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/starsem}
tarball=${STARSEM_STARPU_TARBALL:+$(realpath "$STARSEM_STARPU_TARBALL")}
name=$version
[[ ! $tarball ]] || name=$(sha256sum <"$tarball" | cut -c1-12)
prefix=$cache/starpu-$name-$backend

# Debian 12 packages StarPU 1.3, so this takes Debian 13's source through a private apt state.
download_from_debian() {
  local mirror
  # shellcheck disable=SC2016 # apt expands $(REPO_URI)
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sort -u | sed -n 1p)
  [[ $mirror ]] || return 1
  mkdir -p apt/lists/partial apt/none
  # The checksum below vouches for the tarball, whichever keys this machine has.
  echo "deb-src [trusted=yes] $mirror trixie main" >apt/sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list"
    -o "Dir::Etc::SourceParts=$PWD/apt/none" -o "Dir::State::Lists=$PWD/apt/lists"
    -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update &&
    "${apt[@]}" source --download-only "starpu=$debian_version" &&
    mv starpu_*.orig.tar.* starpu.tar &&
    sha256sum --check --quiet <<<"$debian_sha256  starpu.tar"
}

download_from_upstream() {
  curl -fsSL -o starpu.tar "https://files.inria.fr/starpu/starpu-$version/starpu-$version.tar.gz" &&
    sha256sum --check --quiet <<<"$upstream_sha256  starpu.tar"
}

download() {
  if [[ $tarball ]]; then
    cp "$tarball" starpu.tar
  else
    { command -v apt-get >/dev/null && download_from_debian; } || download_from_upstream
  fi
}

build() {
  local options=(--prefix="$prefix" --enable-maxcpus=256 --enable-maxbuffers=16
    --enable-blas-lib=none --disable-{opencl,fortran,starpufft,starpupy,socl,mlr,openmp}
    --disable-{static,gdb,dependency-tracking,build-doc,build-examples,build-tests})
  tar -xf starpu.tar --strip-components=1
  # A copy of the library that is installed elsewhere would warn of this folder at every start.
  sed -i '/_perf_model_add_dir(STARPU_SAMPLING_DIR/d' src/core/perfmodel/perfmodel.c
  if [[ $backend == cuda || $backend == hip-nvidia ]]; then
    local cuda
    cuda=$(dirname "$(dirname "$(realpath "$(command -v nvcc)")")")
    options+=(LDFLAGS="-Wl,-rpath,$cuda/lib64")
  fi
  case $backend in
    cpu) options+=(--disable-cuda --disable-hip) ;;
    hip | hip-nvidia)
      # If it found hipBLAS, which StarSEM does not use, StarPU 1.4.7 would call rocBLAS unlinked.
      options+=(--disable-cuda --enable-hip --enable-maxhipdev=8 ac_cv_header_hipblas_hipblas_h=no)
      ;;
    cuda)
      options+=(--disable-hip --with-cuda-dir="$cuda" --enable-maxcudadev=8)
      # CUDA 13 dropped cudaDeviceProp::computeMode.
      sed -i 's/if (props\[devid\]\.computeMode ==/int mode = 0; cudaDeviceGetAttribute(\&mode, cudaDevAttrComputeMode, devid); if (mode ==/' \
        src/drivers/cuda/driver_cuda.c
      # StarSEM calls no cuBLAS, cuSPARSE or cuSOLVER, and loading them is most of a process's start.
      options+=(ac_cv_lib_cusparse_cusparseCreate=no ac_cv_lib_cusolver_cusolverDnCreate=no)
      truncate --size=0 src/drivers/cuda/starpu_cu{blas,blas_v2,sparse,solver}.c
      sed -i 's/-lcudart -lcublas"/-lcudart"/' configure
      sed -i '/<starpu_cusparse.h>/d' include/starpu.h
      ;;
    *) echo "There is no back end '$backend'." && return 1 ;;
  esac
  CONFIG_SHELL=/bin/sh ./configure "${options[@]}" # Debian's starts sooner than bash, for every file.
  for part in src mpi/src; do make -C "$part" -j"$(nproc)" install; done
  make install-data-am
  make -C mpi install-data-am
  cp COPYING.LGPL "$prefix"
}

mkdir -p "$cache"
exec 9>"$prefix.lock"
flock 9
if [[ ! -e $prefix/complete ]]; then
  echo "Building StarPU ${tarball:-$version} ($backend) in $prefix; this takes a few minutes, once." >&2
  work=$(mktemp -d)
  trap 'status=$?; rm -rf "$work"; ((status == 0)) || echo "StarPU was not built; see $prefix.log" >&2' EXIT
  cd "$work"
  download >&2 || {
    echo "Cannot download StarPU. Set STARSEM_STARPU_TARBALL to a StarPU 1.4 tarball." >&2
    exit 1
  }
  (build) >"$prefix.log" 2>&1
  touch "$prefix/complete"
fi
echo "$prefix"
