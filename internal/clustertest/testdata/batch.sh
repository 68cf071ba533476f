#!/bin/sh
#SBATCH --ntasks=4
srun --mpi=pmi2 "$@"
