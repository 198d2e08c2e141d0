"""Kyuafiles and their programs, and what kyua itself says of them."""

import random
import re

from support.harnesses import by_name
from support.needs import need

STATUS_OF = {"passed": "pass", "skipped": "skip", "expected_failure": "known-bug"}


def kyuafile(project, text, folder="."):
    project.write(f"{folder}/Kyuafile", f'syntax(2)\ntest_suite("s")\n{text}\n')


def atf_program(project, name, **cases):
    """Each case is its body, or a dictionary of "body", "cleanup" and properties."""
    need("/usr/bin/atf-sh")
    text = "#! /usr/bin/atf-sh\n"
    for case, parts in cases.items():
        parts = {"body": parts} if isinstance(parts, str) else dict(parts)
        text += f"atf_test_case {case}{' cleanup' * ('cleanup' in parts)}\n"
        for part in {"body", "cleanup"} & set(parts):
            text += f"{case}_{part}() {{\n{parts.pop(part)}\n}}\n"
        head = "".join(f"atf_set {key} '{value}'\n" for key, value in parts.items())
        text += f"{case}_head() {{ :\n{head}}}\n"
    added = "".join(f"atf_add_test_case {case}\n" for case in cases)
    project.write(name, f"{text}atf_init_test_cases() {{ :\n{added}}}\n").chmod(0o755)


def kyua_verdicts(project, *options):
    output = project.command("kyua", *options, "test").stdout.decode(errors="replace")
    results = re.findall(r"^(.+?)  ->  (\w+)", output, re.M)
    return {name: STATUS_OF.get(result, "fail") for name, result in results}


RESULTS = ["passed"] * 4 + [
    "passed: why",
    "failed: why",
    "failed",
    "skipped: why",
    "broken: why",
    "odd",
]
RESULTS += [
    "expected_failure: why",
    "expected_death: why",
    "expected_timeout: why",
    "passed\\npassed",
]
RESULTS += [
    f"expected_{kind}{number}: why" for kind in ("exit", "signal") for number in ("", "(1)", "(9)")
]
ENDINGS = ["exit 0"] * 4 + ["exit 1", "exit 1", "exit 9", "kill -9 $$", "kill -1 $$"]
BODIES = [":"] * 3 + [
    "false",
    "atf_fail no",
    "atf_skip later",
    "exit 0",
    "kill -9 $$",
    "atf_check false",
]
BODIES += [
    "atf_expect_fail bug; atf_fail no",
    "atf_expect_fail bug",
    "atf_expect_exit 3 bug; exit 3",
]
BODIES += ["atf_expect_death bug; kill -9 $$", "atf_expect_signal 9 bug; exit 0", "touch left"]
BODIES += [
    'atf_check_equal "$(atf_config_get size none)" 2',
    'atf_check_equal "$(ls -A)$(umask)$TZ$LC_ALL" 0022UTC',
]
BODIES += [
    'atf_check_equal "$HOME $TMPDIR" "$(pwd) $(pwd)"',
    'atf_check test -e "$(atf_get_srcdir)/Kyuafile"',
]
REQUIREMENTS = [("require.progs", "required_programs", ["sh", "sh absent", "/bin/sh", "/absent"])]
REQUIREMENTS += [("require.files", "required_files", ["/etc/passwd", "/absent /etc"])]
REQUIREMENTS += [("require.config", "required_configs", ["size", "size shape"])]
REQUIREMENTS += [("require.user", "required_user", ["root", "unprivileged"])]
REQUIREMENTS += [("require.arch", "allowed_architectures", ["vax mips", "sparc"])]
REQUIREMENTS += [("require.machine", "allowed_platforms", ["sun3", "amiga"])]
TAP_LINES = ["ok 1"] * 5 + [
    "not ok 2",
    "not ok 3 # TODO x",
    "not ok - skip it",
    "ok",
    "# note",
    "Bail out!",
]


def forged_program(project, name, dice):
    """It writes its result file itself, so that any result can meet any ending."""
    cases = {
        f"c{i}": (dice.choice(RESULTS), dice.choice(["\\n"] * 6 + [""]), dice.choice(ENDINGS))
        for i in range(12)
    }
    listing = "".join(f"\\nident: {case}\\n" for case in cases)
    arms = "".join(
        f"{case}) printf '{result}{end}' >\"$file\"; {ending};;\n"
        for case, (result, end, ending) in cases.items()
    )
    project.script(
        name,
        "for word; do case $word in -r*) file=${word#-r};; esac; done\ncase $word in\n"
        f"-l) printf 'Content-Type: application/X-atf-tp; version=\"1\"\\n{listing}';;\n{arms}esac",
    )


def random_folder(project, dice, folder):
    def requirements(form):
        chosen = dice.sample(REQUIREMENTS, dice.choice([0, 0, 0, 1]))
        return {each[form]: dice.choice(each[2]) for each in chosen}

    def declared(kind, name):
        properties = "".join(f', {key}="{value}"' for key, value in requirements(1).items())
        return f'{kind}_test_program{{name="{name}"{properties}}}\n'

    cases = {f"c{i}": {"body": dice.choice(BODIES), **requirements(0)} for i in range(8)}
    for case in dice.sample(sorted(cases), 3):
        cases[case]["cleanup"] = dice.choice([":", "exit 1", "test -e left"])
    atf_program(project, f"{folder}/real", **cases)
    forged_program(project, f"{folder}/forged é", dice)
    text = declared("atf", "real") + declared("atf", "forged é")
    for number in range(4):
        lines = dice.choices(TAP_LINES, k=dice.randint(0, 3))
        count = sum(line.startswith(("ok ", "not ok ")) for line in lines)
        lines.insert(
            dice.choice([0, len(lines)]),
            dice.choice([f"1..{count}"] * 4 + ["1..2", "1..0 # SKIP no", ""]),
        )
        project.script(
            f"{folder}/tap{number}",
            "".join(f"echo '{line}'\n" for line in lines) + dice.choice(ENDINGS),
        )
        project.script(
            f"{folder}/plain{number}",
            dice.choice([*ENDINGS, "exit 77", 'test "$TEST_ENV_size" = 2']),
        )
        text += declared("tap", f"tap{number}") + declared("plain", f"plain{number}")
    return text


def check_random_kyuafile(project, seed):
    dice = random.Random(seed)
    kyuafile(project, random_folder(project, dice, "sub"), "sub")
    kyuafile(project, random_folder(project, dice, ".") + 'include("sub/Kyuafile")')
    variables = ["test_suites.s.size=2", "architecture=vax", "platform=sun3"]
    expected = kyua_verdicts(project, *(f"-v{each}" for each in variables))
    run = project.run(*(f"--kyua-var={each}" for each in variables))
    assert len(expected) == 56 and by_name(run) == expected
