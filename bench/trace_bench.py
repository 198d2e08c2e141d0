"""What tracing costs, and what `--affected` costs when nothing has changed."""

import shutil
from collections.abc import Callable
from pathlib import Path

from measure import JOBS, Contender, peak_megabytes, race, run_once, target
from trivial import compiled, script, trivial_tests

SHELL = 'echo 1..1; [ "$(sort "$0.in" | head -n 1)" = a ] && echo ok 1'
PERL = """#!/usr/bin/perl
use strict;
use warnings;
use Test::More tests => 1;
open my $file, '<', "$0.in" or die $!;
is scalar(() = <$file>), 3;
"""


def suite(folder: Path, count: int, write: Callable[[Path], object]) -> None:
    """Each test is a file of its own, and reads another."""
    (folder / "t").mkdir()
    for number in range(count):
        test = folder / f"t/{number:05}.t"
        write(test)
        Path(f"{test}.in").write_text(f"b\na\nc{number}\n")


def shell_suite(folder: Path, count: int) -> None:
    suite(folder, count, lambda test: script(test, SHELL))


def compiled_suite(folder: Path, count: int) -> None:
    program = compiled("tap_reader", folder)
    suite(folder, count, lambda test: shutil.copy(program, test))


def perl_suite(folder: Path, count: int) -> None:
    suite(folder, count, lambda test: test.write_text(PERL))


def run(assay: str, name: str, count: int, *flags: str, rounds: int = 7) -> Contender:
    return Contender(name, [assay, "run", "-j", JOBS, *flags, "t"], rounds, proof=f"{count} passed")


def unchanged(assay: str, count: int) -> Contender:
    command = [assay, "run", "-j", JOBS, "--affected", "t"]
    return Contender("--affected", command, proof=f"none ran; {count} unaffected")


def tracing_cost(assay: str, folder: Path, count: int) -> float:
    times = race(folder, run(assay, "untraced", count), run(assay, "--trace", count, "--trace"))
    # That shows that the traces were whole.
    run_once(unchanged(assay, count), folder)
    return times["--trace"] / times["untraced"]


def traced_shell(assay: str, folder: Path) -> list[bool]:
    """1,000 shell tests that each run a pipeline"""
    shell_suite(folder, 1000)
    return [target("traced / untraced", tracing_cost(assay, folder, 1000), at_most=1.3)]


def traced_perl(assay: str, folder: Path) -> list[bool]:
    """100 Perl tests that use Test::More"""
    perl_suite(folder, 100)
    return [target("traced / untraced", tracing_cost(assay, folder, 100), at_most=1.3)]


def traced_compiled(assay: str, folder: Path) -> list[bool]:
    """2,000 compiled tests that each read a file"""
    compiled_suite(folder, 2000)
    return [target("traced / untraced", tracing_cost(assay, folder, 2000), at_most=1.3)]


def traced_trivial(assay: str, folder: Path) -> list[bool]:
    """2,000 static programs that only print: the worst case, which has no target"""
    trivial_tests(folder, ".t")
    tracing_cost(assay, folder, 2000)
    return []


def none_affected(assay: str, folder: Path, count: int) -> list[bool]:
    run_once(run(assay, "--trace", count, "--trace"), folder)
    times = race(folder, run(assay, "all", count, rounds=3), unchanged(assay, count))
    return [target("percent of a full run", 100 * times["--affected"] / times["all"], at_most=3)]


def unaffected_shell(assay: str, folder: Path) -> list[bool]:
    """10,000 of those shell tests, with nothing changed"""
    shell_suite(folder, 10_000)
    return none_affected(assay, folder, 10_000)


def unaffected_compiled(assay: str, folder: Path) -> list[bool]:
    """10,000 of those compiled tests, with nothing changed"""
    compiled_suite(folder, 10_000)
    return none_affected(assay, folder, 10_000)


def million_paths(assay: str, folder: Path) -> list[bool]:
    """A traced test that tries to open 1,000,000 different files"""
    (folder / "t").mkdir()
    (folder / "t/many.t").write_text(
        "#!/usr/bin/perl\nopen my $file, '<', $_ for 1 .. 1e6;\nprint qq(1..1\\nok 1\\n);\n"
    )
    traced = run(assay, "--trace", 1, "--trace", rounds=3)
    race(folder, run(assay, "untraced", 1, rounds=3), traced)
    return [target("megabytes", peak_megabytes(traced, folder), at_most=100)]


BENCHMARKS = [traced_shell, traced_perl, traced_compiled, traced_trivial]
BENCHMARKS += [unaffected_shell, unaffected_compiled, million_paths]
