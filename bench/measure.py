"""Times commands against each other, and prints the results beside their targets."""

import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

JOBS = str(len(os.sched_getaffinity(0)))


@dataclass(frozen=True)
class Contender:
    name: str
    argv: list[str]
    rounds: int = 15
    exit_code: int = 0
    proof: str = ""  # must be in the output, to show that the work was done


class Figure(float):
    """A median, which remembers its rounds. The ratio of two has those of the rounds they share."""

    rounds: list[float]

    def __new__(cls, value: float, rounds: list[float]) -> "Figure":
        figure = super().__new__(cls, value)
        figure.rounds = rounds
        return figure

    def __truediv__(self, other: float) -> "Figure":
        others = other.rounds if isinstance(other, Figure) else [other] * len(self.rounds)
        return Figure(float(self) / other, [a / b for a, b in zip(self.rounds, others)])


def spread_of(value: float) -> str:
    if not isinstance(value, Figure) or len(value.rounds) < 2:
        return ""
    low, _, high = statistics.quantiles(value.rounds, method="inclusive")
    extremes = f"{min(value.rounds):.2f} to {max(value.rounds):.2f}"
    return f"  [middle half {low:.2f} to {high:.2f}; all {len(value.rounds)} rounds {extremes}]"


def run_once(contender: Contender, folder: Path, prefix: tuple[str, ...] = ()) -> float:
    """Seconds from start to exit. Output goes to a file, as in CI."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        code = subprocess.call(
            [*prefix, *contender.argv],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read().decode(errors="replace")
    if code != contender.exit_code or contender.proof not in text:
        raise SystemExit(
            f"{contender.name} did not do its work (exit code {code}):\n{text[-2000:]}"
        )
    return seconds


def race(folder: Path, *contenders: Contender) -> dict[str, float]:
    """The median time of each. They take turns, so that a busy moment costs all of them."""
    os.sync()
    times: dict[str, list[float]] = {contender.name: [] for contender in contenders}
    for turn in range(max(contender.rounds for contender in contenders)):
        for contender in contenders:
            if turn < contender.rounds:
                times[contender.name].append(run_once(contender, folder))
    medians: dict[str, float] = {
        name: Figure(statistics.median(values), values) for name, values in times.items()
    }
    for name, seconds in medians.items():
        ratio = seconds / medians[contenders[0].name]
        spread = "" if name == contenders[0].name else spread_of(ratio)
        print(f"  {name:<22}{seconds * 1000:10.1f} ms {ratio:8.2f}x{spread}")
    return medians


def peak_megabytes(contender: Contender, folder: Path) -> float:
    """The largest resident size of the command or any process that it waited for."""
    with tempfile.NamedTemporaryFile("r") as report:
        run_once(contender, folder, ("/usr/bin/time", "-q", "-f", "%M", "-o", report.name))
        return int(report.read()) * 1024 / 1e6


def target(what: str, value: float, *, at_most: float = float("inf"), at_least: float = 0) -> bool:
    met = at_least <= value <= at_most
    bound = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    print(f"  {'met   ' if met else 'MISSED'}  {what}: {value:.2f} ({bound}){spread_of(value)}")
    return met
