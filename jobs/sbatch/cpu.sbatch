#!/bin/bash
# sbatch [options] cpu.sbatch COMMAND [starsem's arguments]
# Each rank needs one core more than it has workers. Set STARSEM if starsem is not on the path.
#SBATCH --job-name=starsem
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=8
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# module load gcc openmpi hdf5

if [[ $1 == run || $1 == adjoint ]]; then set -- "$@" --resume; fi
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit "${STARSEM:-starsem}" "$@" --gpus 0
status=$?

# The signal came two minutes before the time limit, and the run stopped at a checkpoint.
if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
