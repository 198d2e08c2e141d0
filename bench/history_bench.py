"""What a long history costs."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from measure import Contender, race, target

TESTS = 2000


def multiply_first_run(state: Path, runs: int) -> None:
    with closing(sqlite3.connect(state / "history.db")) as database, database:
        for table in ("runs", "plans", "results"):
            key, *others = (row[1] for row in database.execute(f"PRAGMA table_info({table})"))
            copy = f"SELECT ?, {', '.join(others)} FROM {table} WHERE {key} = 1"
            for run in range(2, runs + 1):
                database.execute(f"INSERT INTO {table} {copy}", [run])
        database.execute("UPDATE tests SET last_run = ?", [runs])
        assert database.execute("SELECT count(*) FROM results").fetchone() == (runs * TESTS,)


def long_history(assay: str, folder: Path) -> list[bool]:
    """Starting a run, and one test's history, with 10,000 and with 1,000,000 stored results"""
    # So that neither store is pruned while it is measured.
    (folder / "assay.toml").write_text("[history]\nkeep-runs = 1000\n")
    for number in range(TESTS):
        (folder / f"{number:04}.t").write_text("#!/bin/sh\necho 1..1; echo ok\n")
    subprocess.run([assay, "--state-dir", "small"], cwd=folder, check=True, capture_output=True)
    shutil.copytree(folder / "small", folder / "large")
    multiply_first_run(folder / "small", 5)
    multiply_first_run(folder / "large", 500)
    met = []
    for command, test, proof in (("history", "0007.t", "pass"), ("run", "0008.t", "1 passed")):
        small, large = (
            Contender(
                f"{command}, {state}", [assay, command, "--state-dir", state, test], 31, 0, proof
            )
            for state in ("small", "large")
        )
        times = race(folder, small, large)
        met.append(
            target(f"{command}: large / small", times[large.name] / times[small.name], at_most=2)
        )
    return met


BENCHMARKS = [long_history]
