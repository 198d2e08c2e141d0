"""Seeded projects with random properties. Each check runs assay and the harness, and compares."""

import random

from support import harnesses
from support.harnesses import by_name

ENDINGS = ["exit 0"] * 5 + ["exit 1", "exit 3", "exit 77", "exit 99", "kill -SEGV $$", "./absent"]
# It leaves what it saw, so that more than the verdict is compared.
WITNESS = 'echo "${A-unset}|${B-unset}|${srcdir-}|$(pwd -P)|$*" > "$SEEN/$(basename "$0")"'
TAP_LINES = ["ok"] * 6 + ["not ok", "ok # SKIP no", "not ok # skip", "not ok # TODO", "ok # todo"]
TAP_LINES += [
    "ok 1",
    "ok 2 - a",
    "ok 3",
    "1..2",
    "1..0",
    "1..0 # SKIP all",
    "1..3 # TODO",
    "# note",
]
TAP_LINES += ["Bail out! no", "words", "  ---", "  a: b", "  ...", "", "okay", "TAP version 13"]
RUST_LINES = ["test a ... ok", "test b::c ... ok", "test d ... FAILED", "test e ... ignored"]
RUST_LINES += ["test f ... odd", "test result: ok. 1 passed", "running 2 tests"]


class Dice(random.Random):
    def chance(self, share):
        return self.random() < share

    def some(self, items, most):
        return [self.choice(items) for _ in range(self.randint(1, most))]

    def tap(self):
        checks = self.some(TAP_LINES[:11] if self.chance(0.6) else TAP_LINES, 4)
        plan = [f"1..{len(checks)}"] * self.chance(0.7)
        version = ["TAP version 13"] * self.chance(0.3)
        return version + (plan + checks if self.chance(0.5) else checks + plan)


def write_test(project, name, lines, ending):
    printed = "".join(f"printf '%s\\n' '{line}'\n" for line in lines)
    project.script(name, f"{WITNESS}\n{printed}{ending}")


def compare(project, own_verdicts, *arguments):
    def witnessed(name, run):
        folder = project.root.parent / name
        folder.mkdir()
        project.env |= {"SEEN": str(folder), "B": "outer"}
        return run(), {path.name: path.read_text() for path in folder.iterdir()}

    before = project.files()
    ours, our_views = witnessed("ours", lambda: by_name(project.run(*arguments)))
    changed = {name for name, _ in before.items() ^ project.files().items()}
    assert {name for name in changed if not name.endswith((".log", ".trs"))} == set()
    theirs, their_views = witnessed("theirs", own_verdicts)
    assert set(ours.items()) ^ set(theirs.items()) == set()
    assert set(our_views.items()) ^ set(their_views.items()) == set()
    assert len(set(ours.values())) > 1


def ctest_properties(dice, number, names):
    atoms = ["a", "b", "ab", ".", "[a-c]", "[^a]", "^", "$", "(a|b)", "\\d", "\\.", "{1}", "*", "+"]
    atoms += ["?", "|", "\n", "[]a]", "(", "[\\]"]

    def patterns():
        return ";".join("".join(dice.some(atoms, 3)) for _ in range(dice.randint(1, 2)))

    steps = ["set:s", "unset:", "reset:", "string_append:x", "string_prepend:y"]
    steps += ["path_list_append:p", "path_list_prepend:q", "cmake_list_append:c", "odd:"]
    changes = [f"{name}={step}" for name in "AB" for step in steps]
    changes += ["B=unset:;B=string_append:x"] * 4  # CMake's releases differ on this
    # The earlier tests set up, and the later ones clean up, so that nothing waits in a circle.
    role = ["FIXTURES_SETUP", "FIXTURES_REQUIRED", "FIXTURES_CLEANUP"][(number > 5) + (number > 35)]
    choices = {
        "PASS_REGULAR_EXPRESSION": (0.25, patterns()),
        "FAIL_REGULAR_EXPRESSION": (0.15, patterns()),
        "SKIP_REGULAR_EXPRESSION": (0.1, patterns()),
        "SKIP_RETURN_CODE": (0.2, dice.choice(["77", "3", "0", "300"])),
        "WILL_FAIL": (0.25, dice.choice(["TRUE", "on", "y", "0", "2"])),
        "DISABLED": (0.08, dice.choice(["TRUE", "FALSE"])),
        "ENVIRONMENT": (0.3, ";".join(dice.some(["A=1", "A=", "B=x y", "B", "A=p=q"], 2))),
        "ENVIRONMENT_MODIFICATION": (0.3, ";".join(dice.some(changes, 3))),
        "WORKING_DIRECTORY": (0.15, dice.choice(["/", "sub", "/no/such/folder"])),
        "REQUIRED_FILES": (0.08, dice.choice(["/bin/sh", "Makefile", "absent"])),
        "DEPENDS": (0.15, dice.choice(names or ["absent"])),
        "RESOURCE_LOCK": (0.1, "lock"),
        "RUN_SERIAL": (0.05, "ON"),
        "PROCESSORS": (0.1, dice.choice(["2", "64", "0"])),
        "COST": (0.1, dice.choice(["5", "-1"])),
        "TIMEOUT": (0.1, dice.choice(["0", "60"])),
        role: (0.4, ";".join(dice.some(["f", "g", "h"], 2))),
    }
    chosen = {name: value for name, (share, value) in choices.items() if dice.chance(share)}
    # ctest names a disabled test without a folder among the failures, but does not count it as one.
    if "DISABLED" in chosen:
        chosen.pop("WORKING_DIRECTORY", None)
    return chosen


def check_ctest(project, seed):
    dice = Dice(seed)
    files, names = ["add_subdirectory(sub)\n", ""], []
    for number in range(40):
        name = f"t{number}"
        write_test(
            project, name, dice.some(["a", "b\r", "ab.", "d{1}", "", "\\"], 2), dice.choice(ENDINGS)
        )
        pairs = [
            f"{key} [=[\n{value}]=]" for key, value in ctest_properties(dice, number, names).items()
        ]
        text = f'add_test(NAME {name} COMMAND "{project / name}" "a b" "c;d" "")\n'
        text += f"set_tests_properties({name} PROPERTIES {' '.join(pairs)})\n" * bool(pairs)
        files[dice.chance(0.3)] += text
        names.append(name)
    project.write("sub/CMakeLists.txt", files[1])
    harnesses.cmake(project, files[0])
    compare(project, lambda: harnesses.ctest_verdicts(project))


def meson_environment(dice, name):
    text = f"{name} = environment()\n"
    for step in dice.some(["set", "append", "prepend"], 3):
        separator = dice.choice(["", ", separator: '+'"])
        text += f"{name}.{step}('{dice.choice('AB')}', '{name}', 'v'{separator})\n"
    return text


def check_meson(project, seed):
    dice = Dice(seed)
    version = tuple(map(int, harnesses.succeed(project, "meson", "--version").split(".")[:2]))
    text = ""
    if seed % 2:
        text += meson_environment(dice, "common") + "add_test_setup('usual', is_default: true, "
        text += "env: common, exe_wrapper: ['env', 'B=wrapped'], exclude_suites: 'slow')\n"
    for number in range(60):
        name = f"t{number}"
        protocol = dice.choice(["exitcode", "exitcode", "tap", "tap", "tap", "rust"])
        lines = dice.some(RUST_LINES, 3) if protocol == "rust" else dice.tap()
        ending = dice.choice(ENDINGS) if protocol == "exitcode" or dice.chance(0.2) else "exit 0"
        # Meson passes a Rust test that is killed, and assay does not.
        write_test(
            project, name, lines, ending.replace("kill", ":" if protocol == "rust" else "kill")
        )
        choices = {
            "should_fail": (0.3, "true"),
            "env": (0.3, f"e{number}"),
            "workdir": (0.2, "meson.current_source_dir()"),
            "is_parallel": (0.1, "false"),
            "priority": (0.1, dice.choice(["5", "-5"])),
            "suite": (0.2, dice.choice(["'slow'", "['a', 'b']"])),
            "timeout": (0.1, dice.choice(["0", "-1", "60"])),
            "args": (0.3, "['a b', '', files('meson.build')]"),
            "expected_exitcode": (
                0.2 * (version >= (1, 11) and protocol == "exitcode"),
                dice.choice(["3", "77"]),
            ),
        }
        given = "".join(f", {k}: {v}" for k, (share, v) in choices.items() if dice.chance(share))
        text += meson_environment(dice, f"e{number}")
        text += f"test('{name}', find_program('{name}'), protocol: '{protocol}'{given})\n"
    harnesses.meson(project, text)
    compare(project, lambda: harnesses.meson_verdicts(project))


def automake_folder(project, dice, folder, serial):
    names = []
    for number in range(14):
        extension = dice.choice(["", ".sh", ".test", ".tap"])
        name = dice.choice(["", "", "in/"]) + f"{folder}{number}{extension}"
        is_tap = extension == ".tap" and not serial
        ending = "exit 0" if is_tap and dice.chance(0.8) else dice.choice(ENDINGS)
        write_test(project, f"{folder}/{name}", dice.tap() if is_tap else ["output"], ending)
        names.append(name)
    lines = [f"TESTS = {' '.join(names)}", f"XFAIL_TESTS = {' '.join(dice.sample(names, 4))}"]
    code = ["A=1", "A='x y'; export A;", "f() { A=$$1; export A; }; f $$dir;", "env -u B"]
    choices = {"TESTS_ENVIRONMENT": (0.5, dice.choice(code)), "AM_TESTS_FD_REDIRECT": (0.2, "9>&2")}
    if not serial:
        lines += ["TEST_EXTENSIONS = .sh .test .tap"]
        lines += ["TAP_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/tap-driver.sh"]
        choices |= {
            "AM_TESTS_ENVIRONMENT": (
                0.4,
                dice.choice(["B=$$f; export B;", "export B=$(notdir $@);"]),
            ),
            "SH_LOG_COMPILER": (0.5, dice.choice(["$(SHELL)", "env 'A=c d'"])),
            "LOG_COMPILER": (0.2, "env B=2"),
            "AM_TAP_LOG_DRIVER_FLAGS": (0.3, "--ignore-exit"),
            "DISABLE_HARD_ERRORS": (0.3, "yes"),
        }
        # Automake writes no rule for a test without an extension if its log is named as a target.
        logs = [name.split(".")[0] + ".log" for name in names if "." in name]
        first, second, third = dice.sample(logs, 3)
        lines += [f"{first}: {second}", f"{third}: export A = own"]
    lines += [f"{k} = {v}" for k, (share, v) in choices.items() if dice.chance(share)]
    lines += [dice.choice(["", "export A = exported", "check-am $(none): export B = goal"])]
    return "\n".join(lines)


def check_automake(project, seed):
    dice = Dice(seed)
    serial, folder = seed % 4 == 3, "." if seed % 2 else "build"
    harnesses.automake(
        project,
        "SUBDIRS = a b c\n" + dice.choice(["", "export B = top", "AM_MAKEFLAGS = 'A=handed down'"]),
        folder,
        "serial-tests" * serial,
        "AC_REQUIRE_AUX_FILE([tap-driver.sh])",
        {name: automake_folder(project, dice, name, serial) for name in "abc"},
    )
    # A search would take the .test files for golden tests.
    compare(project, lambda: harnesses.automake_verdicts(project, folder), "--format=automake")


CHECKS = [check_ctest, check_meson, check_automake]
