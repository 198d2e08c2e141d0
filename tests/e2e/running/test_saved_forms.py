"""Each kind of file, as editors really save it, gives the verdict that the clean one gives."""

import re

import pytest

FORMS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mark": lambda text: "\ufeff" + text,
    "no-last-newline": lambda text: text.rstrip("\n"),
    "blank-lines": lambda text: "\n" + re.sub(r"(?<!\\)\n", "\n\n", text),
    "trailing-spaces": lambda text: text.replace("\n", "  \n"),
}
CALL = '$DLL=libc.so.6 $FUNC=abs \\\n $CALL="int R(int X)" X=NUM $EXPECTED R=NUM'
PRINTS = "#!/bin/sh\ncat value\n"

# The first file of each is the one that is saved in each form. The test passes if "value" holds 7,
# and fails if it holds 8.
KINDS = {
    "settings": {
        "assay.toml": '[[suite]]\ntests = ["value"]\ncommand = "cat {test}"\n',
        "value.ref": "7\n",
    },
    "comment": {
        "a.case": '# note\n# assay: command = "cat value"\n',
        "a.case.ref": "7\n",
        "assay.toml": '[[suite]]\ntests = ["a.case"]\ncommand = "echo 7"',
    },
    "reference": {"a.test.ref": "7\n", "a.test": PRINTS},
    "regex": {"a.test.ref": "[5-7]\n", "a.test": PRINTS + '# assay: match = "regex"'},
    "known-bug": {
        "a.test.ref.diff": "@@ -1 +1 @@\n-6\n+7\n",
        "a.test.ref": "6\n",
        "a.test": PRINTS,
    },
    "list": {"a-text.txt": "# note\ncat value\tanswer\n", "answer": "7\n"},
    "answer": {"answer": "7\n", "a-text.txt": "cat value\tanswer\n"},
    "case": {
        "a.json": '{"protocol": "host-process",\n"tst-proc": ["cat value"], "exp-value": ["7"]}\n'
    },
    "exp": {
        "a.exp": "7\n",
        "a.json": '{"protocol": "host-process", "tst-proc": ["cat value"], "exp-file": "a.exp"}',
    },
    "suite": {
        "suite.json": '{\n"test-cases": ["c/a.json"]\n}\n',
        "c/a.json": '{"protocol": "host-process", "tst-proc": ["cat value"], "exp-value": ["7"]}',
        "assay.toml": '[[suite]]\ntests = ["suite.json"]',
    },
    "script": {"A.SCR": "@NEWALIAS c C.GRA\nc ABS X=%VALUE% \\\n EV_R=7\n", "C.GRA": f"ABS {CALL}"},
    "grammar": {"C.GRA": f"ABS {CALL}\n", "A.SCR": "@NEWALIAS c C.GRA\nc ABS X=%VALUE% EV_R=7"},
}
# In a file that holds output, these are changes to that output.
OUTPUT_KINDS = {"reference", "regex", "known-bug", "answer"}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_form_does_not_change_the_verdict(project, kind, form):
    for place, (name, text) in enumerate(KINDS[kind].items()):
        project.write(name, FORMS[form](text) if place == 0 else text).chmod(0o755)

    def outcome(value):
        project.write("value", f"{value}\n")
        return project.run(env={"VALUE": str(value)})

    right = outcome(7)
    if right.code != 0:
        assert form not in ("clean", "crlf", "mark") and kind in OUTPUT_KINDS | {"exp"}, (
            right.out + right.err
        )
        assert right.code == 1 and next(iter(KINDS[kind])) in right.out
    assert outcome(8).code == 1


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "name, text",
    [
        ("m.spec", "@ stdcall Open(ptr)\n@ stdcall Close(ptr)\n"),
        ("m.def", "EXPORTS\nOpen\nClose\n"),
        ("m.txt", "Open\nClose\n"),
    ],
)
def test_the_form_does_not_change_the_coverage(project, form, name, text):
    def coverage(save):
        project.write(name, save(text))
        project.write("a.t", save("# @START_TEST_COVERAGE@\n# m.Open\n# @END_TEST_COVERAGE@\n"))
        return project.assay("coverage", "--exports", name).out

    assert coverage(FORMS[form]) == coverage(FORMS["clean"]) and "50" in coverage(FORMS[form])
