#!/usr/bin/env bash
# with-slurm.sh COMMAND...
# Runs a command beside a Slurm cluster, in namespaces of its own. It needs root.
# This machine is the node of the partition 'local', and both nodes of 'pair'. MPI has no default.
set -euo pipefail
[[ ${WITH_SLURM_INSIDE:-} ]] || WITH_SLURM_INSIDE=1 exec unshare --net --mount "$0" "$@"

# Slurm resolves no address unless some interface besides lo has one; nothing is sent on it.
ip link set lo up
ip link add va type veth peer name vb
ip addr add 192.0.2.1/32 dev va
ip link set dev va up

d=$(mktemp -d)
chmod 755 "$d"
mkdir "$d"/{state,spool}
trap 'cat "$d"/*.pid | xargs -r kill || true; sleep 1; rm -rf "$d"' EXIT
(umask 077 && head -c 128 /dev/urandom >"$d/munge.key")
host=$(hostname -s)
{ cat /etc/hosts && echo 127.0.0.1 twin1 twin2; } >"$d/hosts"
mount --bind "$d/hosts" /etc/hosts
export SLURM_CONF=$d/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$d/munge.sock,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$d/state
SlurmdSpoolDir=$d/spool/%n
TmpFS=$d/spool/%n
SlurmctldPidFile=$d/slurmctld.pid
SlurmdPidFile=$d/slurmd-%n.pid
SlurmctldLogFile=$d/slurmctld.log
SlurmdLogFile=$d/slurmd.log
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 State=UNKNOWN
NodeName=twin[1-2] NodeAddr=127.0.0.1,127.0.0.1 Port=7001,7002 CPUs=32 State=UNKNOWN
PartitionName=local Nodes=$host Default=YES State=UP
PartitionName=pair Nodes=twin[1-2] State=UP
CONF
munged -f --key-file="$d/munge.key" --socket="$d/munge.sock" --pid-file="$d/munge.pid" \
  --log-file="$d/munge.log" --seed-file="$d/munge.seed"
slurmctld
slurmd
for node in twin{1,2}; do unshare --uts sh -c "hostname $node && slurmd"; done
is_ready() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
for _ in {1..30}; do is_ready || sleep 0.5; done
is_ready || { tail -n 5 "$d"/slurm*.log >&2 && exit 1; }
"$@"
