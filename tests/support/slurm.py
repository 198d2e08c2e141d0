"""A real Slurm with two nodes, in a network namespace of its own. As a program, it prints the
folder of its commands, and keeps the cluster up until its input closes."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

CONFIGURATION = """
ClusterName=rig
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmdPidFile={folder}/%n.pid
SlurmctldPidFile={folder}/controller.pid
MailProg=/bin/true
KillWait=5
ReturnToService=2
GresTypes=gpu
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=7001 CPUs=3 Gres=gpu:big:2
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=7002 CPUs=3 Gres=gpu:big:2
PartitionName=main Nodes=ALL Default=YES
PartitionName=test Nodes=ALL
"""
# glibc resolves no address at all unless the machine has one besides 127.0.0.1.
NETWORK = "ip link set lo up && ip address add 127.0.0.2/8 dev lo && echo && exec cat"


def await_true(condition, folder):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, (folder / "log").read_text()
        time.sleep(0.05)


@contextmanager
def slurm():
    """Gives a folder for PATH, whose salloc, srun and the rest reach this cluster."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        folder.chmod(0o755)
        log = stack.enter_context(open(folder / "log", "w"))

        def start(*argv, **options):
            process = subprocess.Popen(argv, stderr=log, **{"stdout": log, **options})
            stack.callback(lambda: (process.terminate(), process.wait()))
            return process

        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        holder = start("unshare", "--net", "sh", "-c", NETWORK, **pipes)
        assert holder.stdout.readline(), "this rig needs root, for its network namespace"
        host = socket.gethostname().partition(".")[0]
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, host=host))
        for name in ("gpu0", "gpu1"):
            (folder / name).touch()
        (folder / "gres.conf").write_text(f"Name=gpu Type=big File={folder}/gpu[0-1]\n")
        tools = folder / "bin"
        tools.mkdir()
        for name in "salloc srun sbatch scancel scontrol sinfo squeue slurmctld slurmd".split():
            program = shutil.which(name, path="/usr/bin:/usr/sbin")
            (tools / name).write_text(
                f"#!/bin/sh\nSLURM_CONF={folder}/slurm.conf "
                f'exec nsenter --target {holder.pid} --net {program} "$@"\n'
            )
            (tools / name).chmod(0o755)

        (folder / "key").write_bytes(os.urandom(64))
        (folder / "key").chmod(0o600)
        files = [f"--{name}-file={folder / name}" for name in ("key", "pid", "seed")]
        start("/usr/sbin/munged", "--foreground", "--force", f"--socket={folder}/munge", *files)
        await_true((folder / "munge").exists, folder)
        start(tools / "slurmctld", "-D")
        for node in ("n1", "n2"):
            start(tools / "slurmd", "-D", "-N", node)

        def is_idle():
            states = subprocess.run([tools / "sinfo", "-h", "-o%t"], capture_output=True)
            return states.stdout.split() == [b"idle"]

        await_true(is_idle, folder)
        try:
            yield tools
        finally:
            subprocess.run([tools / "scancel", "--user=root"])
            await_true(is_idle, folder)


if __name__ == "__main__":
    with slurm() as commands:
        print(commands, flush=True)
        sys.stdin.read()
