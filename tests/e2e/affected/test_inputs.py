"""Each kind of input makes its test affected, and only that test."""

import os

import pytest
from support.harnesses import by_name, c_project, cmake, sh_tests, succeed
from support.puppets import FRAMEWORKS, Puppet
from support.samples import FORMATS, shell_test, suite_of
from support.schema import validate
from support.tracing import add_odd_calls, affected, check, reasons, settle

# What the test does, the change that breaks it, and the reason.
CHANGES = {
    "read": ("grep -q yes data", "echo no! >data", "data has changed"),
    "same size and time": (
        "grep -q yes data",
        "cp -p data ../old; printf not >data; touch -r ../old data",
        "data has changed",
    ),
    "removed": ("cat data", "rm data", "data is gone"),
    "absent": ("[ ! -e flag ]", ": >flag", "flag, which it looked for in vain, is there now"),
    "absent folder": ("[ ! -e no/flag ]", "mkdir no; : >no/flag", "no, which it looked for"),
    "no folder": (
        "ls sub/no 2>&1 | grep 'No such'",
        "rm -r sub; : >sub",
        "sub/no is out of reach now",
    ),
    "only looked at": ("[ -s data ]", ": >data", "data has changed"),
    "listing": ('[ "$(ls sub)" = deep ]', ": >sub/more", "the folder sub has other entries"),
    "glob": ("set -- sub/*; [ $# = 1 ]", ": >sub/more", "the folder sub has other entries"),
    "permissions": ("bin/tool", "chmod -x bin/tool", "bin/tool has changed"),
    "shadowed on PATH": ("PATH=bin:$PATH; cat data", "cp /bin/false bin/cat", "bin/cat, which"),
    "link": ("grep -q yes link", "ln -sfn bin/tool link", "the link link leads elsewhere"),
    "behind a link": ("grep -q yes link", "echo >data", "data has changed"),
    "link in the middle": ("cat door/deep", "ln -sfn bin door", "the link door leads elsewhere"),
    "above a link": (
        "cat door/../data",
        "mkdir ../far; ln -sfn ../far door",
        "the link door leads elsewhere",
    ),
    "own link": ("ln -s $PWD/data $T/l; grep -q yes $T/l", "echo >data", "data has changed"),
    "hard link": ("ln data $T/l; grep -q yes $T/l", "echo >data", "data has changed"),
    "moved and back": ("mv data $T/d; cp -p $T/d data; grep -q yes $T/d", "echo >data", "data has"),
    "after cd": ("cd sub; grep -q yes deep", "echo >sub/deep", "sub/deep has changed"),
    "through /proc": ("exec 5<sub; grep -q yes /proc/self/fd/5/deep", "echo >sub/deep", "sub/deep"),
    "grandchild": ("sh -c '(grep -q yes data & wait $!)'", "echo >data", "data has changed"),
    "static": ("./odd read data", "echo >data", "data has changed"),
    "from a descriptor": ("./odd read-at deep", "echo >sub/deep", "sub/deep has changed"),
    "almost fstat": ("./odd size-at data", "echo >data", "data has changed"),
    "interpreter": ("bin/inner", "cp /bin/false bin/engine", "bin/engine has changed"),
    "failed write": ("set -C; (echo >data) || grep -q yes data", "echo >data", "data has changed"),
    "place of an output": ("echo >out; rm out", "mkdir out", "out, which it writes, is no longer"),
    "folder of an output": ("echo >sub/out; rm sub/out", "rm -r sub", "sub is gone"),
}


def add_files(project):
    project.write("data", "yes")
    project.write("sub/deep", "yes")
    project.script("bin/tool", "")
    project.write("bin/engine", open("/bin/true", "rb").read()).chmod(0o755)
    project.write("bin/inner", "#!bin/engine\n").chmod(0o755)
    (project / "link").symlink_to("data")
    (project / "door").symlink_to("sub")
    add_odd_calls(project)
    check(project, "other.t", "")


@pytest.mark.parametrize("kind", CHANGES)
def test_a_change_selects_the_test_that_it_breaks(project, kind):
    commands, change, reason = CHANGES[kind]
    add_files(project)
    check(project, "a.t", commands + " >/dev/null", 'env = { T = "{tmp}" }')
    settle(project)
    succeed(project, "sh", "-ec", change)
    assert reason in reasons(project, "a.t")
    assert affected(project) == {"a.t": "fail"}


def test_a_library_and_the_loader_are_inputs(project):
    project.write("main.c", "int code(void); int main(void) { return code(); }")
    library = "echo 'int code(void) { return %d; }' | gcc -shared -fPIC -xc - -o libcode.so"
    succeed(project, "sh", "-ec", library % 0 + "; gcc main.c -L. -lcode '-Wl,-rpath,$ORIGIN' -o a")
    project.suite('tests = "a"\nformat = "exit"')
    settle(project)
    assert any("/ld-linux" in path for path in project.asked("why")["tests"][0]["read"])
    succeed(project, "sh", "-ec", library % 1)
    assert affected(project) == {"a": "fail"}


def test_what_a_test_does_not_use_leaves_it_unaffected(project):
    add_files(project)
    check(project, "a.t", "cat data >out; cat out >/dev/null; d=$(mktemp -d); : >$d/x; rm -r $d")
    settle(project)
    os.utime(project / "data", (1, 1))
    project.write("a.t", project.read("a.t"))
    project.write("out", "other")
    project.write("new", "")
    project.write("sub/deep", "no")
    run = project.run("--affected")
    assert run.code == 0 and "no test is affected" in run.out
    assert run.report["tests"] == [] and run.report["summary"]["unaffected"] == 2
    assert run.report["summary"]["total"] == run.report["summary"]["passed"] == 0
    validate(run.report)
    assert "a.t is unaffected" in project.assay("why", "a.t").out


def test_the_unaffected_are_only_counted(project):
    for name in "abc":
        check(project, f"{name}.t", "")
    assert "unaffected" not in project.run("--trace").report["summary"]
    check(project, "b.t", ":")
    check(project, "new.t", "")
    assert "it is new" in reasons(project, "new.t")
    run = project.run("--affected", "--junit", "../r.xml")
    assert run.statuses == {"b.t": "pass", "new.t": "pass"}
    assert "2 passed, 0 failed, 0 known bugs, 2 total in" in run.out and "; 2 unaffected" in run.out
    assert project.read("../r.xml").count("<testcase") == 2
    assert project.asked("report")["summary"] == run.report["summary"]


def test_why_lists_what_a_test_used(project):
    add_files(project)
    check(project, "a.t", "cat data >out; ls sub >/dev/null; [ ! -e flag ]")
    settle(project)
    answer = project.asked("why", "a.t")
    validate(answer, "why")
    (files,) = answer["tests"]
    assert "data" in files["read"] and "flag" in files["absent"]
    assert files["listed"] == ["sub"] and files["written"] == ["out"]
    assert "    listed   sub\n" in project.assay("why", "-v", "a.t").out


@pytest.mark.parametrize("format", [each for each in FORMATS if each != "board"])
def test_in_every_format(project, format):
    project.write("../data", "yes")
    suite_of(project, shell_test(project, format, f"grep -q yes {project / '../data'}"), format)
    settle(project)
    project.write("../data", "no")
    assert list(affected(project).values()) == ["fail"]


@pytest.mark.parametrize(
    "settings, file, text",
    [
        ("", "a.test.ref", "2\n"),
        ("", "a.test.ref.diff", "@@ -1 +1 @@\n-1\n+2\n"),
        ('stdin = "input"', "input", "more\n"),
        ('variants = ["x"]', "a.test.x", "2\n"),
        ('reference = "refs/*.txt"', "refs/one.txt", "2\n"),
        ('baseline = "known"', "known", "a.test\texit-code\n"),
        ("isolate = true", "data", "2\n"),
        ("", "assay.toml", '[[suite]]\nname = "s"\ntests = "*.test"\nexit = 1\n'),
    ],
)
def test_what_assay_reads_to_run_and_judge_a_test_is_an_input(project, settings, file, text):
    for name in "0a":
        project.script(f"{name}.test", "cat data -", "1\n")
    for name, old in {"data": "1\n", "refs/one.txt": "1\n", "input": "", "known": ""}.items():
        project.write(name, old)
    project.suite(f'tests = "*.test"\n{settings}')
    settle(project)
    project.write(file, text)
    ran = affected(project, "-j1")
    full = project.run().statuses
    assert "fail" in full.values()
    assert all(ran.get(test) == "fail" for test in full if full[test] == "fail")


def test_every_test_that_shares_a_glob_sees_a_new_file(project):
    project.write("refs/a.txt", "1\n")
    for name in "ab":
        project.script(f"{name}.test", "echo 1")
    project.suite('tests = "*.test"\nreference = "refs/*.txt"')
    settle(project)
    project.write("refs/b.txt", "2\n")
    assert project.listed("--affected") == ["a.test", "b.test"]


def test_a_line_of_a_list_depends_on_its_own_files_only(project):
    for name in "ab":
        project.write(f"{name}.in", "1\n")
        project.write(f"{name}.txt", "1\n")
    project.write("x-text.txt", "cat a.in\ta.txt\ncat b.in\tb.txt\n")
    settle(project)
    project.write("b.in", "2\n")
    ((test, status),) = affected(project).items()
    assert test.startswith("x-text.txt::b") and status == "fail"


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_cases_share_the_inputs_of_their_process(project, framework):
    puppet = Puppet(project, framework)
    puppet.write(["pass S.a", "pass S.b"])
    settle(project, "prog")
    puppet.write(["pass S.a", "fail S.b"])
    assert by_name(project.run("--affected", "prog")) == {"S.a": "pass", "S.b": "fail"}
    assert by_name(project.run("--affected", "prog")) == {"S.b": "fail"}


@pytest.mark.parametrize("harness", ["Ninja", "meson", "automake"])
def test_the_selection_comes_after_the_build(project, harness):
    c_project(project, harness)
    assert set(affected(project, "--build").values()) == {"pass"}
    assert affected(project, "--build") == {}
    project.write("two.c", "int main(void) { return 1; }\n")
    assert by_name(project.run("--affected", "--build")) == {"two": "fail"}


def test_a_changed_command_in_a_build_folder_is_seen(project):
    cmake(project, sh_tests(a="true", b="true"))
    settle(project)
    cmake(project, sh_tests(a="true", b=("true", "WILL_FAIL TRUE")))
    assert by_name(project.run("--affected")) == {"b": "fail"}


def test_a_test_that_did_not_pass_runs_again_even_after_an_untraced_run(project):
    check(project, "a.t", "[ ! -e ../broken ]")
    project.script("skips.t", "echo '1..0 # SKIP'")
    project.run("--trace")
    project.write("../broken", "")
    assert project.run("a.t").code == 1
    (project / "../broken").unlink()
    assert reasons(project, "a.t") == "it failed when it last ran"
    assert affected(project) == {"a.t": "pass", "skips.t": "skip"}
    assert affected(project) == {"skips.t": "skip"}


def test_an_accepted_output_is_no_pass_of_the_trace(project):
    project.script("a.test", "echo 2", "1\n")
    assert project.run("--affected", "--accept").code == 0
    project.write("a.test.ref", "1\n")
    assert affected(project) == {"a.test": "fail"}


def test_a_variable_counts_unless_the_settings_set_it(project):
    check(project, "reads.t", '[ -z "${MODE-}" ]')
    check(project, "sets.t", "", "env = { MODE = false }")
    settle(project)
    project.env["MODE"] = "secret-value"
    assert reasons(project, "reads.t") == "the variable MODE has changed"
    assert affected(project) == {"reads.t": "fail"}
    assert b"secret-value" not in (project / ".assay/traces").read_bytes()


def test_the_number_of_a_ci_job_counts_only_for_a_test_that_names_it(project):
    project.env["GITHUB_RUN_ID"] = "1"
    project.write("lib.sh", '[ "$GITHUB_RUN_ID" = 1 ]')
    check(project, "names.t", ". ./lib.sh")
    check(project, "plain.t", "")
    settle(project)
    project.env |= {"GITHUB_RUN_ID": "2", "OLDPWD": "/", "SSH_TTY": "/dev/pts/9"}
    assert affected(project) == {"names.t": "fail"}


def test_the_permissions_of_the_root_count_for_a_test_that_writes_there(project):
    check(project, "a.t", ": >out; rm out")
    settle(project)
    project.root.chmod(0o555)
    assert reasons(project, "a.t") == ". has changed"
    project.root.chmod(0o755)


def test_a_folder_called_why_still_runs(project):
    check(project, "why/a.t", "")
    assert "1 passed" in project.assay("why").out
    assert "it is new" in project.assay("why", "why/a.t").out


def test_the_umask_counts(project):
    check(project, "a.t", "")
    settle(project)
    run = project.run("--affected", under=["sh", "-c", 'umask 123; exec "$@"', "sh"])
    assert run.statuses == {"a.t": "pass"} and "the umask has changed, so every test" in run.err


def test_a_watch_runs_what_the_traces_select(project):
    for name in "ab":
        project.write(f"data/{name}", "")
        check(project, f"t/{name}.t", f"[ ! -s data/{name} ]")
    terminal = project.terminal("--watch", "--affected")
    terminal.expect("2 passed")
    terminal.expect("waiting for changes")
    project.write("data/b", "x")
    terminal.expect("0 passed, 1 failed, 0 known bugs, 1 total")
    terminal.expect("1 unaffected")
    terminal.expect("waiting for changes")
    terminal.type("\x03")
    assert terminal.finish() == 130


def test_shards_merge_with_their_unaffected(project):
    for name in "abcd":
        check(project, f"{name}.t", "")
    settle(project)
    check(project, "c.t", "false")
    for number in "12":
        project.assay("--affected", "--shard", f"{number}/2", "--json", f"../{number}.json")
    merged = project.assay("report", "--merge", "../1.json", "../2.json", "--json", "-")
    assert merged.code == 1 and '"total":1,' in merged.out and '"unaffected":3' in merged.out
