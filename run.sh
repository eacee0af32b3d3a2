#!/usr/bin/env bash
# Builds StarSEM and runs the built-in case. With arguments, it passes them to starsem instead.
set -euo pipefail
root=$(dirname "$0")
"$root/scripts/build.sh"
starsem=$root/build/bin/starsem
(($# == 0)) || exec "$starsem" "$@"

echo "Making the observed data, in a model whose sediment has 5% slower S waves"
"$starsem" run --set 'material[1].vs=2090' --output output/observed --overwrite --quiet >/dev/null
echo "Computing the gradient of their misfit"
"$starsem" adjoint --observed output/observed/seismograms --blocks 4 --memory 500M --overwrite
"$root/build/bin/starsem-jobs" report output
