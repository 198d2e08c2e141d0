"""DDTT's checked calls, beside the same calls from Python's ctypes."""

import subprocess
import sys
from pathlib import Path

from measure import Contender, peak_megabytes, race, target

HERE = Path(__file__).resolve().parent
CALLS = 1_000_000
GRAMMAR = """\
STUB $DLL=ADD $FUNC=AddStub A=NUM B=NUM $EXPECTED SUM=NUM
DIRECT $DLL=ADD $FUNC=add $CALL="long SUM(long A, long B)" A=NUM B=NUM $EXPECTED SUM=NUM
"""


def prepare(folder: Path) -> None:
    flags = ["-O2", "-shared", "-fPIC", f"-I{HERE.parent / 'include'}"]
    subprocess.run(["g++", *flags, HERE / "ddtt_stubs.cpp", "-o", folder / "ADD.so"], check=True)
    (folder / "ADD.GRA").write_text(GRAMMAR)


def scripted(assay: str, folder: Path, function: str, calls: int, *flags: str) -> Contender:
    name = f"{function}{calls}.SCR"
    (folder / name).write_text(
        f"@THREAD calls.log\n@NEWALIAS a ADD.GRA\n"
        f"@LOOP {calls}\na {function} A=40 B=2 EV_SUM=42\n@ENDLOOP\n"
    )
    argv = [assay, "run", "--json", "-", *flags, name]
    return Contender(f"assay, {function.lower()}", argv, 7, proof=f'"total":{calls},')


def measure_calls(assay: str, folder: Path, logged: bool, least_rate: int) -> list[bool]:
    prepare(folder)
    flags = [] if logged else ["--no-log-passes"]
    stub = scripted(assay, folder, "STUB", CALLS, *flags)
    direct = scripted(assay, folder, "DIRECT", CALLS, *flags)
    python = [sys.executable, str(HERE / "ddtt_ctypes.py"), "./ADD.so", str(CALLS)]
    peer = Contender("ctypes", python + ["python.log"] * logged, 7, proof=f"{CALLS} checked")
    times = race(folder, stub, direct, peer)
    growth = peak_megabytes(stub, folder) / peak_megabytes(
        scripted(assay, folder, "STUB", CALLS // 1000, *flags), folder
    )
    return [
        target(
            "thousands of stub calls a second", CALLS / times[stub.name] / 1000, at_least=least_rate
        ),
        target("ctypes / assay, stub", times[peer.name] / times[stub.name], at_least=1),
        target("ctypes / assay, direct", times[peer.name] / times[direct.name], at_least=1),
        target("memory / that for a thousandth of the calls", growth, at_most=1.1),
    ]


def ddtt_calls(assay: str, folder: Path) -> list[bool]:
    """1,000,000 checked DDTT calls, with passing calls not logged"""
    return measure_calls(assay, folder, False, 1000)


def ddtt_logged(assay: str, folder: Path) -> list[bool]:
    """1,000,000 checked DDTT calls, each one logged"""
    return measure_calls(assay, folder, True, 300)


BENCHMARKS = [ddtt_calls, ddtt_logged]
