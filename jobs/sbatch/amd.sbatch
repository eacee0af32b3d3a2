#!/bin/bash
# sbatch [options] amd.sbatch COMMAND [starsem's arguments]
# A rank for each GPU, with the hip build. Set STARSEM if starsem is not on the path.
#SBATCH --job-name=starsem
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --cpus-per-task=7
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --open-mode=append

# module load gcc openmpi hdf5 rocm

# StarPU calibrates each node, and jobs that share one would write the same files at once.
calibration=$(mktemp -d) || exit
export STARPU_HOME=$calibration STARPU_PERF_MODEL_DIR=$calibration
trap 'rm -rf "$calibration"' EXIT

# On a site with no default, a plain srun would start each rank alone.
mpi=$(scontrol show config | awk '$1 == "MpiDefault" && $3 !~ /none|null/ { print $3 }')
mpi=${SLURM_MPI_TYPE:-${mpi:-pmix}}

# On LUMI, GPU r is not next to the r-th cores.
if [[ $SLURM_CLUSTER_NAME/$SLURM_NTASKS_PER_NODE/$SLURM_CPUS_PER_TASK == lumi/8/7 ]]; then
  SLURM_CPU_BIND=mask_cpu:fe000000000000,fe00000000000000,fe0000,fe000000
  export SLURM_CPU_BIND+=,fe,fe00,fe00000000,fe0000000000
fi

left=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format='%A %L' | sed -n "s/^$SLURM_JOB_ID //p")
if [[ $1 == run || $1 == adjoint || $1 == noise ]]; then set -- "$@" --resume --time-limit "$left"; fi
srun --mpi="$mpi" --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit \
  "${STARSEM:-starsem}" "$@" --gpus 1
status=$?

# The run stopped at a checkpoint.
if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
