#!/bin/bash

export OMP_NUM_THREADS=1
job=/home/user/work/study/cpus1-r2
starsem=/home/user/starsem/bin/starsem
cd /home/user/work || exit

{ "$starsem" --version; date; hostname; lscpu; nvidia-smi -L; rocm-smi; } \
  >"$job/hardware.txt" 2>/dev/null

"$starsem" bench --elements 6x6x6 --steps 40 --cpus 1 --output "$job/results" --overwrite
status=$?
echo "$status" >"$job/status"
exit "$status"
