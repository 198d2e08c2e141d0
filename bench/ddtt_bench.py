"""DDTT's checked calls, beside the same calls from Python's ctypes."""

import os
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


def disk_image(assay: str, folder: Path) -> list[bool]:
    """Reading a cached image of 2 GiB through DASD.GRA, in requests of 1 MiB"""
    requests = 2048
    with open(folder / "disk.img", "wb") as image:
        for _ in range(requests):
            image.write(os.urandom(1024) * 1024)
    (folder / "READ.SCR").write_text(
        "@NEWALIAS d DASD.GRA\nd DASD_OPEN DEVICE=disk.img NEXT=0 EV_STATUS=OK\n"
        f"@LOOP {requests}\nd READ_SECTORS SECTOR=$(NEXT) COUNT=2048 BUFFER=b\n@ENDLOOP\n"
    )
    times = race(
        folder,
        Contender("dd", ["dd", "if=disk.img", "of=/dev/null", "bs=1M"], proof=f"{requests}+0"),
        Contender("assay", [assay, "--json", "-", "READ.SCR"], proof=f'"total":{requests + 1},'),
    )
    return [target("assay's rate / dd's", times["dd"] / times["assay"], at_least=0.8)]


BENCHMARKS = [ddtt_calls, ddtt_logged, disk_image]
