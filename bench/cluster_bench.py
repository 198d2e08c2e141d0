"""Workers: how well they are kept busy, and how much the coordinator can take."""

import json
import os
import subprocess
import sys
from pathlib import Path

from measure import Contender, race, target
from trivial import compiled, script, trivial_tests

SLURM = Path(__file__).resolve().parent / "../tests/support/slurm.py"


def sleepers(folder: Path, count: int, seconds: float) -> None:
    program = compiled("tap_trivial", folder, "-static", f"-DMICROSECONDS={seconds * 1e6:.0f}")
    (folder / "t").mkdir()
    for number in range(count):
        os.link(program, folder / f"t/{number}.t")


def local_workers(folder: Path, count: int) -> list[str]:
    script(folder / "login", "exec $2")
    return ["--ssh-command", "./login", "--ssh", *(f"w{number}" for number in range(count))]


def two_nodes(assay: str, folder: Path) -> list[bool]:
    """400 tests that sleep 0.1 s, on one Slurm node of three CPUs and on two"""
    sleepers(folder, 400, 0.1)
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, SLURM], stdin=pipe, stdout=pipe, text=True) as rig:
        assert rig.stdout is not None
        path = f"PATH={rig.stdout.readline().strip()}:{os.environ['PATH']}"
        two, one = (
            Contender(name, ["env", path, assay, "run", "t", "--slurm", nodes], 3, 0, "400 passed")
            for name, nodes in (("two nodes", "2"), ("one node", "1"))
        )
        times = race(folder, two, one)
    return [target("one node / two nodes", times[one.name] / times[two.name], at_least=1.8)]


def busy_slots(assay: str, folder: Path) -> list[bool]:
    """30,000 tests that sleep 1 s, on 100 local workers of 10 slots"""
    sleepers(folder, 30_000, 1)
    command = [assay, "run", "t", "-j10", *local_workers(folder, 100)]
    seconds = race(folder, Contender("assay", command, 1, proof="30000 passed"))["assay"]
    # Only the sleep counts as busy, and the time includes starting and ending the workers.
    return [target("busy, %", 100 * 30_000 / (1000 * seconds), at_least=90)]


def coordinator(assay: str, folder: Path) -> list[bool]:
    """The coordinator's own processor time for 20,000 results from 10 workers"""
    trivial_tests(folder, ".t", 20_000)
    command = [assay, "run", "t", "-j2", "--json", "r.json", *local_workers(folder, 10)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    assert json.loads((folder / "r.json").read_text())["summary"]["passed"] == 20_000
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    # That is what the 1,000 slots of busy_slots give.
    return [target("results a second, on one core", 20_000 / seconds, at_least=1000)]


BENCHMARKS = [two_nodes, busy_slots, coordinator]
