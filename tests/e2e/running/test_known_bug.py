"""The key known-bug: strict expected failures, for every format."""

import pytest
from support.project import PASSING_TAP
from support.samples import FORMATS, shell_test, suite_of


@pytest.mark.parametrize("format", FORMATS)
def test_a_failure_is_expected_and_a_pass_is_not(project, format):
    file = shell_test(project, format, "test -e $HOME/fixed")
    suite_of(project, file, format, 'known-bug = "no <b> yet"')
    run = project.run()
    assert (run.code, run.verdict) == (0, ("known-bug", None))
    assert run.only["message"] == "known bug: no <b> yet"
    (project.root.parent / "fixed").touch()
    run = project.run()
    assert (run.code, run.verdict) == (1, ("fail", "known-bug-fixed"))
    assert "remove known-bug at assay.toml:5" in run.only["message"]
    assert project.assay("accept").code == 1


@pytest.mark.parametrize("name", ["a.t", "a.test"])
@pytest.mark.parametrize(
    "ending",
    [
        "kill -SEGV $$",
        "sleep 60",
        "exit 99",
        "no-such-program",
        "sh -c 'kill -ABRT $$'; exit $?",
        "yes",
    ],
)
def test_a_test_that_breaks_down_still_fails(project, name, ending):
    project.script(name, f"echo 1..1; echo not ok; {ending}", "right\n" if "test" in name else None)
    project.suite(f'tests = "{name}"\nknown-bug = "x"\ntimeout = 0.5\nmax-output = 100000')
    run = project.run()
    assert run.only["status"] == "fail" and "does not excuse" in run.out


def test_a_test_that_cannot_start_or_bails_out_still_fails(project):
    project.write("a.test", "prose")
    project.script("b.t", "echo 'Bail out!'")
    project.suite('tests = ["a.test", "b.t"]\nknown-bug = true\nserial = true')
    assert set(project.run().statuses.values()) == {"fail"}


def test_one_broken_output_among_several_still_fails(project):
    project.script("a.test", "echo wrong; echo more >&2")
    project.write("a.out", "right\n")
    project.suite(
        'tests = "a.test"\nknown-bug = "x"\noutputs = { stdout = "a.out", stderr = "lost" }'
    )
    assert project.run().only["status"] == "fail"


def test_it_can_be_set_in_a_comment_and_for_one_variant(project):
    project.script("a.t", '# assay: known-bug = "own"\nexit 1')
    project.script("b.t", f"test $TEST_VARIANT = native && {{ {PASSING_TAP}; }}")
    project.script("c.t", "echo '1..0 # SKIP'")
    project.suite('tests = "*.t"\nvariants = ["native", "port"]\nvariant.port.known-bug = "x"')
    run = project.run()
    assert run.code == 0 and list(run.statuses.values()) == (
        ["known-bug", "known-bug", "pass", "known-bug", "skip", "skip"]
    )


def test_its_output_is_never_accepted(project):
    project.script("a.test", '# assay: known-bug = "x"\necho wrong', "right\n")
    assert project.run("--accept").verdict == ("known-bug", None)
    project.assay("accept")
    assert project.read("a.test.ref") == "right\n"


def test_nor_is_that_of_a_test_that_broke_down(project):
    project.script("a.test", "echo wrong; exit 99", "right\n")
    project.suite('tests = "a.test"\nknown-bug = "x"\nexit = "any"')
    assert project.run("--accept").code == 1 and project.read("a.test.ref") == "right\n"
