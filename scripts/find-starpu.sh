#!/usr/bin/env bash
# find-starpu.sh cpu|cuda|hip
# Prints the pkg-config folder of a StarPU with that driver: the site's, or else one that it builds.
set -euo pipefail
backend=${1:?usage: find-starpu.sh cpu|cuda|hip}

site_starpu_will_do() {
  pkg-config --exists starpumpi-1.4 || return
  [[ $backend == cpu ]] || grep -q "^#define STARPU_USE_${backend^^} " \
    "$(pkg-config --variable=starpu_includedir starpu-1.4)/starpu_config.h"
}
if site_starpu_will_do; then
  pkg-config --variable=pcfiledir starpumpi-1.4
else
  prefix=$("$(dirname "$0")/build-starpu.sh" "$backend")
  echo "$prefix/lib/pkgconfig"
fi
