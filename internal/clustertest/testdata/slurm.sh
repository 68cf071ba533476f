#!/bin/sh
# Starts a one-node Slurm on alpha, and returns once the node takes jobs.
set -eu
dir=$(dirname "$SLURM_CONF")
mkdir -p "$dir/state" "$dir/spool" /run/munge
cat >"$SLURM_CONF" <<CONF
ClusterName=site
SlurmctldHost=alpha
SlurmUser=root
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MpiDefault=none
MailProg=/bin/true
KillWait=1
NodeName=alpha CPUs=16
PartitionName=all Nodes=alpha Default=YES
CONF
echo CgroupPlugin=cgroup/v1 >"$dir/cgroup.conf"
(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")

exec >"$dir/log" 2>&1 </dev/null
munged --force --key-file="$dir/munge.key" --log-file="$dir/munge.log" --seed-file="$dir/munge.seed"
slurmctld -D -c &
until scontrol ping; do sleep 0.1; done
slurmd -D &
until [ "$(sinfo --noheader --format=%t)" = idle ]; do sleep 0.1; done
