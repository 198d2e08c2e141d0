"""assay beside KUnit's parser and run_kselftest.sh, from Debian's source of Linux."""

import os
import random
import re
import shutil
import sys

from support.kselftests import install_kselftests
from support.needs import need
from support.project import REPOSITORY

TOOLS = REPOSITORY / "build/kernel-tools"
need(str(TOOLS))
PARSE = """
import sys, kunit_parser
for path in sys.argv[1:]:
    test = kunit_parser.parse_run_tests(open(path))
    print(test.status.name, test.counts.total(), test.counts.failed, file=sys.stderr)
"""


def assert_like_kunit(project, names):
    parsed = project.command(
        sys.executable, "-Bc", PARSE, *names, env={"PYTHONPATH": str(TOOLS / "kunit")}
    )
    ours = {test["id"]: test for test in project.run("--format", "ktap", *names).report["tests"]}
    for name, line in zip(names, parsed.stderr.decode().splitlines(), strict=True):
        word, total, failed = line.split()
        status = {"SUCCESS": "pass", "SKIPPED": "skip"}.get(word, "fail")
        assert ours[name]["status"] == status, project.read(name)
        if word in ("SUCCESS", "FAILURE") and "kselftest" not in name:
            checks = ours[name]["checks"]
            assert (checks["total"], checks["failed"]) == (int(total), int(failed)), name


def test_kunits_logs_get_its_parsers_verdicts(project):
    shutil.copytree(TOOLS / "kunit/test_data", project.root, dirs_exist_ok=True)
    names = sorted(path.name for path in project.root.glob("*.log"))
    assert len(names) >= 22
    assert_like_kunit(project, names)


def random_cases(dice, depth):
    """The lines, and whether all passed."""
    indent = "    " * depth
    count = dice.randint(1, 3)
    lines, all_pass = [f"{indent}1..{count}"], True
    for number in range(1, count + 1):
        name = f"t{depth}_{number}"
        passes, mark = dice.random() > 0.1, dice.choice(["", "", " # SKIP why"])
        if depth == 0 or (depth < 3 and dice.random() < 0.3):
            inner, passes = random_cases(dice, depth + 1)
            lines += [f"{indent}    KTAP version 1", f"{indent}    # Subtest: {name}", *inner]
            mark = ""
        lines += dice.choices(
            ["usb 1-1: new device", f"{indent}# {name}: note"], k=dice.randint(0, 2)
        )
        lines.append(f"{indent}{'ok' if passes else 'not ok'} {number} {name}{mark}")
        all_pass = all_pass and (passes or bool(mark))
    return lines, all_pass


def test_random_logs_get_its_parsers_verdicts(project):
    names = [f"{seed}.log" for seed in range(50 * int(os.environ.get("ASSAY_SEEDS", 4)))]
    for name in names:
        dice = random.Random(name)
        prefix = dice.choice(["", "[    0.060000] ", "[    0.060000][    T1] "])
        lines = ["KTAP version 1", *random_cases(dice, 0)[0]]
        project.write(name, "".join(f"{prefix}{line}\n" for line in lines))
    assert_like_kunit(project, names)


def test_kselftests_get_their_runners_verdicts_and_so_does_its_log(project):
    shutil.copytree(TOOLS / "selftests", project / "ks")
    # It would write to this machine's kernel log.
    script = project.read("ks/run_kselftest.sh").replace("/dev/kmsg", "/dev/null")
    project.write("ks/run_kselftest.sh", script)
    install_kselftests(project)
    log = project.command("ks/run_kselftest.sh").stdout.decode()
    results = re.findall(r"^(not )?ok \d+ selftests: \S+ (\S+)( # SKIP)?", log, re.M)
    theirs = {
        name: "fail" if failed else "skip" if skip else "pass" for failed, name, skip in results
    }
    ours = {re.split("[:/]", name)[-1]: status for name, status in project.run().statuses.items()}
    assert ours == theirs
    project.write("run.log", log)
    run = project.run("--format", "ktap", "run.log")
    assert re.findall(r"^ +not ok selftests: \S+ (\w+)", run.out, re.M) == [
        name for name, status in theirs.items() if status == "fail"
    ]
