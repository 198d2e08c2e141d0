"""Scripts for MicroPython's runners, each with the verdict that it must get from either."""

from support.project import REPOSITORY

INTERPRETER = REPOSITORY / "build/micropython/bin/micropython"


def unittest_summary(result, ran=2):
    return f"print('test_a ... ok\\n' + '-' * 70 + '\\nRan {ran} tests\\n\\n{result}')\n"


# The code, the reference if there is one, and the status.
SCRIPTS = {
    "basics/same.py": ("print(6 * 7)", None, "pass"),
    "basics/recorded.py": ("print(1)", "1\r\n", "pass"),
    "basics/wrong.py": ("print(1)", "2\n", "fail"),
    "basics/blank_line.py": ("print(1)\nprint()", "1\n", "fail"),
    "basics/no_newline.py": ("print(1, end='')", "1\n", "fail"),
    "basics/raises.py": ("print(1)\n1 // 0", "1\n", "fail"),
    "basics/both_raise.py": ("1 // 0", None, "fail"),
    "basics/exits.py": ("import sys\nprint(1)\nsys.exit(3)", "1\n", "fail"),
    "basics/expected_exit.py": ("import sys\nprint(1)\nsys.exit(3)", "1\nCRASH", "pass"),
    "basics/skips.py": ("print('SKIP')\nraise SystemExit", None, "skip"),
    "basics/skips_and_raises.py": ("print('SKIP')\n1 // 0", None, "fail"),
    "basics/says_more.py": ("print('SKIP')\nprint(1)", "1\n", "fail"),
    "basics/unit_ok.py": (unittest_summary("OK (skipped=1)"), "other\n", "pass"),
    "basics/unit_failed.py": (unittest_summary("FAILED (failures=1, errors=0)"), None, "fail"),
    "basics/builtin_help.py": ("print('a\\nb\\nf(12)')", "########\nf(\\\\d\\+)\n", "pass"),
    "basics/bytes_compare3.py": ("print('f(x)')", "f(\\\\d\\+)\n", "fail"),
    "basics/unlisted.py": ("print(12)", "\\\\d\\+\n", "fail"),
    "basics/in_its_folder.py": ("print(open('same.py').read())", "print(6 * 7)\n", "pass"),
    "basics/async_any.py": ("1 // 0", None, "skip"),
    "basics/set_any.py": ("print(1)", "2\n", "fail"),
}
PROBES = {"async_check": "def (", "set_check": "print({1})"}

PAIR = """
def instance0():
    multitest.globals(WORD="ab")
    multitest.next()
    multitest.wait("go")
    print("heard")

def instance1():
    multitest.next()
    multitest.broadcast("go")
    multitest.output_metric("3 ms")
    print(len(WORD))
"""
PAIR_OUTPUT = "--- instance0 ---\nheard\n--- instance1 ---\n2\n"
MULTI_SCRIPTS = {
    "multi/recorded.py": (PAIR, PAIR_OUTPUT, "pass"),
    "multi/same.py": (PAIR, None, "pass"),
    "multi/wrong.py": (PAIR, PAIR_OUTPUT.replace("2", "3"), "fail"),
    "multi/empty_reference.py": (PAIR, "", "fail"),
    "multi/raises.py": (PAIR + "    1 // 0\n", PAIR_OUTPUT, "fail"),
    "multi/skips.py": (
        PAIR.replace('multitest.globals(WORD="ab")', "multitest.skip()"),
        None,
        "skip",
    ),
}


def add_scripts(project, scripts, tree="tests"):
    """Returns the statuses that are due."""
    for name, code in PROBES.items():
        project.write(f"{tree}/feature_check/{name}.py", code)
    for name, (code, reference, _) in scripts.items():
        project.write(f"{tree}/{name}", code)
        if reference is not None:
            project.write(f"{tree}/{name}.exp", reference)
    return {f"{tree}/{name}": status for name, (_, _, status) in scripts.items()}
