"""Programs of each framework whose cases come from a plan; see tests/puppets/plan.hpp."""

import random
import re
import shutil
from pathlib import Path

from support.harnesses import by_name
from support.needs import need
from support.project import REPOSITORY, output_of

FRAMEWORKS = ["gtest", "catch2", "doctest"]


def compile_program(framework, source, program, prefix=Path("/usr"), options=()):
    need(
        "g++",
        *map(
            str,
            {"doctest": [prefix / "include/doctest"], "catch2": [prefix / "include/catch2"]}.get(
                framework, []
            ),
        ),
    )
    is_catch_3 = (prefix / "include/catch2/catch_session.hpp").exists()
    libraries = {"gtest": ["-lgtest"], "catch2": ["-lCatch2"] * is_catch_3, "doctest": []}[
        framework
    ]
    places = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"] * (
        prefix != Path("/usr")
    )
    compiler = ["ccache", "g++"] if shutil.which("ccache") else ["g++"]
    output_of(*compiler, "-std=c++17", *options, *places[:1], "-c", source, "-o", f"{program}.o")
    output_of("g++", f"{program}.o", *options, *places[1:], *libraries, "-o", program)


class Puppet:
    def __init__(self, project, framework, prefix=Path("/usr")):
        self.project, self.framework = project, framework
        source = REPOSITORY / f"tests/puppets/{framework}.cpp"
        self.compiled = project.made_once(
            f"{framework}-{prefix.name}",
            lambda program: compile_program(framework, source, program, prefix),
        )
        self.can_skip = (
            framework != "catch2" or (prefix / "include/catch2/catch_session.hpp").exists()
        )

    def write(self, cases, program="prog"):
        """Each case is "ACTION NAME", or a tuple of those and a mark."""
        rows = [each.split(" ", 1) if isinstance(each, str) else each for each in cases]
        self.project.write(
            f"{program}.plan", "".join("\t".join([*row, "", ""][:3]) + "\n" for row in rows)
        )
        if not (self.project / program).exists():
            (self.project / program).symlink_to(self.compiled)

    def name_fork(self):
        """For before write(). The program then looks like one that calls fork, and lacks
        the action abort-at-exit."""
        program = self.compiled.read_bytes().replace(b"abort-at-exit\0", b"abort-at-fork\0")
        self.project.write("prog", program).chmod(0o755)

    def log(self, program="prog"):
        """Since the last call: each process's id, with what it logged."""
        path = self.project / f"{program}.log"
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return [line.split("\t", 1) for line in lines]

    def batches(self, program="prog"):
        by_process = {}
        for process, text in self.log(program):
            if not text.startswith("started"):
                by_process.setdefault(process, []).append(text)
        return list(by_process.values())

    def was_listed(self, program="prog"):
        return any(
            re.search("list.test", text)
            for _, text in self.log(program)
            if text.startswith("started")
        )

    def own_verdict(self, line):
        """From the framework's usual summary, in a program that has only this case."""
        process = self.project.command("timeout", "-sKILL", "1", "./prog", env={"ONLY": str(line)})
        out = process.stdout.decode(errors="replace")
        if re.search(
            r"\[  SKIPPED \] 1 test|YOU HAVE 1 DISABLED|1 \| +1 skipped|\| 0 failed \| 1 skipped",
            out,
        ):
            return "skip" if process.returncode in (0, 4) else "fail"
        if process.returncode != 0:
            return "fail"
        if re.search("1 failed as expected|Marking it as not failed|marking it as not failed", out):
            return "known-bug"
        passed = r"\[  PASSED  \] 1 test|All tests passed|test cases: 1 \| 1 passed"
        return "pass" if re.search(passed, out) else "fail"


ACTIONS = ["pass"] * 10 + ["print", "fail", "print-fail", "crash", "exit", "throw", "leak", "skip"]
ACTIONS += ["child-exits", "child-crashes"]
PIECES = ["a", "A", "b", "ab", "*", "?", ",", "[", "]", '"', "'", " x", "\\", "-", ":", "::", "~"]
PIECES += ["#", "é", "<&>", "exclude:", "%", "=", "/1"]


def random_cases(dice, puppet):
    framework = puppet.framework
    cases = []
    for _ in range(14):
        name = "".join(dice.choices(PIECES, k=dice.randint(1, 3))).strip()
        if cases and dice.random() < 0.15:
            name = dice.choice([str, str.swapcase, "{}*".format])(
                dice.choice(cases)[1].split(".")[-1]
            )
        if framework == "gtest":
            name = (
                dice.choice(
                    ["S", "S", "T/0", "DISABLED_U", "BadSetUp", "BadTearDown"][
                        : dice.choice([3, 6])
                    ]
                )
                + "."
                + name
            )
        # Catch2 refuses two of one name, and version 2 cannot run them apart if only their case differs.
        alike = str if puppet.can_skip else lambda text: text.lower().strip("*")
        if framework == "catch2" and any(alike(name) == alike(other) for _, other, _ in cases):
            continue
        action = "hang" if dice.random() < 0.03 else dice.choice(ACTIONS)
        mark = dice.choice([""] * 6 + ["[!shouldfail]", "[!mayfail]"])
        cases.append((action, name, mark if action in ("pass", "fail") else ""))
    return cases


def check_random_program(puppet, seed):
    dice = random.Random(seed)
    cases = random_cases(dice, puppet)
    if any(action == "child-exits" for action, _, _ in cases):
        puppet.name_fork()
    puppet.write(cases)
    expected, seen = {}, {}
    for line, (_, name, _) in enumerate(cases, 1):
        seen[name] = seen.get(name, 0) + 1
        expected[name if seen[name] == 1 else f"{name} ({seen[name]})"] = puppet.own_verdict(line)
    project = puppet.project
    for flags in (["-j1"], ["-j3", "--batch", "4"]):
        assert by_name(project.run("prog", "--timeout", "1", *flags)) == expected, cases
    name = dice.choice(sorted(expected))
    assert by_name(project.run(f"prog::{name}", "--timeout", "1")) == {name: expected[name]}
