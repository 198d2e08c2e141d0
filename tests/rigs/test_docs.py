"""Runs every command that the README, the docs and --help show, in a project that has what they name."""

import json
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.boards.rack import UNIX_PORT, Rack
from support.boards.usb import under_usb
from support.devices import DEVICES
from support.docs import PAGES, blocks, commands_in
from support.guest import IN_GUEST, KERNEL_FOLDER, kernel
from support.harnesses import cmake, sh_tests
from support.kselftests import install_kselftests
from support.kyua import atf_program, kyuafile
from support.micropython import INTERPRETER, PAIR
from support.project import ASSAY, PASSING_TAP, REPOSITORY
from support.puppets import Puppet
from support.repository import commit, git
from support.slurm import slurm
from support.ssh_server import ssh_server

PLACEHOLDERS = {
    "[PATH...]": "tests",
    "[-o FILE]": "-o new.cpp",
    "FILE...": "kernel32.spec",
    "GRAMMAR": "FILES.GRA",
    " API": " kernel32.CreateProcessA",
    " TEST": " t/parse.t",
    "LIST:12": "tests/a-text.txt:12",
    "LIST::NAME": "tests/a-text.txt::one",
    "SUITE.json::CASE": "boards/radio.json::send.py",
}


def examples_in_help(*command):
    text = subprocess.run([ASSAY, *command, "--help"], capture_output=True, text=True).stdout
    (example,) = re.findall(r"^Example: (.*)", text, re.M)
    below = re.findall(r"^  ([a-z]+) ", text.partition("Subcommands:")[2], re.M)
    return [example] + [each for name in below for each in examples_in_help(*command, name)]


# Each of these has a test of its own, which follows it from start to end.
WALKED = ["docs/installing.md", "docs/tutorial.md"]
SHOWN = {each for page in PAGES if page not in WALKED for each in commands_in(page)}
SHOWN = sorted({*SHOWN, *examples_in_help()})


def add_tests(project):
    project.script("build/bin/tool", 'cat "$@"')
    project.script("t/parse.t", f"[ ! -e broken ] && {PASSING_TAP}")
    claim = "# @START_TEST_COVERAGE@ kernel32.CreateProcessA @END_TEST_COVERAGE@"
    project.script("tests/args.test", f"{claim}\necho 1", "1\n")
    project.script("tests/window.test", '# assay: tags = "gui"\necho Test Ok')
    project.write("tests/a-text.txt", "\n" * 11 + "echo 1\tone.txt\n")
    for name in ("tests/one.txt", "cases/a.in", "cases/a.out"):
        project.write(name, "1\n")
    for folder in (".", "tests"):
        for block in blocks("docs/ddtt.md", "")[:2]:
            project.write(f"{folder}/{block.split()[1]}", block)
    project.write("FILES.GRA", "FileSize $DLL=FILES PATH=STRING $EXPECTED SIZE=NUM")
    project.write("files.cpp", blocks("docs/ddtt-calls.md", "cpp")[0])
    project.write("kernel32.spec", "@ stdcall CreateProcessA()\n@ stub Beep\n")
    project.write("disk.img", bytes(8 << 20))
    project.write("Makefile", "all:\n")
    project.write("../.smtp-password", "")


def add_boards(project, stack):
    project.write("boards/send.py", "print(1)")
    project.write("boards/send.py.exp", "1")
    project.write("boards/radio.json", json.dumps({"test-cases": ["send.py"]}))
    rack = Rack(UNIX_PORT)
    stack.callback(rack.close)
    return rack


def add_kernel(project):
    """With a guard, since the scripts that write to a disk must never run on this machine."""
    (project / "linux/boot").mkdir(parents=True)
    (project / "linux/boot/vmlinuz").symlink_to(kernel())
    (project / "linux/lib").symlink_to(KERNEL_FOLDER / "lib")
    project.suite(f'tests = "{DEVICES}/*/*.SCR"\nsetup = "{IN_GUEST}"', "devices")


def add_regression(project):
    git(project, "tag", "v1.2")
    project.write("broken", "")
    commit(project)


@pytest.mark.parametrize("script", [each for each in SHOWN if "./dev" not in each])
def test_a_command_succeeds(project, script):
    for placeholder, value in PLACEHOLDERS.items():
        script = script.replace(placeholder, value)
    script = script.replace("assay engine", "assay engine --help", script == "assay engine")
    script = script.replace("assay worker", "assay worker </dev/null", script == "assay worker")
    add_tests(project)
    if "unit_tests" in script:
        Puppet(project, "gtest").write(["pass Lexer.SkipsComments"], "build/unit_tests")
    if "kyua" in script:
        atf_program(project, "kyua/net/ping_test", loopback=":")
        kyuafile(project, 'atf_test_program{name="ping_test"}', "kyua/net")
        kyuafile(project, 'include("net/Kyuafile")', "kyua")
    if "kselftest_install" in script:
        install_kselftests(project, {"size:get_size": ("true", None)}, "kselftest_install")
        project.write("boot.log", "KTAP version 1\nok 1 a\n")
    if "--format micropython" in script:
        project.write("tests/basics/a.py", "print(1)")
        project.write("tests/multi_net/a.py", PAIR)
        project.env["PATH"] += f":{INTERPRETER.parent}"
    if "assay --build" in script or "assay --split" in script:
        cmake(project, sh_tests(parser="true"))
        project.suite('tests = ["build", "t", "tests/args.test"]')
    if "--vm " in script:
        add_kernel(project)
    if "--baseline" in script:
        project.write("known-failures.txt", "")
    if "daily" in script:
        project.write("assay.toml", '[[daily.stage]]\nname = "t"\ntests = ["t"]\n')
    commit(project)
    for _ in range(2):
        assert project.run("t", "tests/args.test").code == 0
    if "bisect" in script:
        add_regression(project)
    with ExitStack() as stack:
        folders = [Path(ASSAY).parent]
        folders += [stack.enter_context(slurm())] if "--slurm" in script else []
        folders += [stack.enter_context(ssh_server())] if "ssh" in script else []
        under = []
        if "boards" in script:
            rack = add_boards(project, stack)
            under = under_usb(project, rack, {0: ("0403", "6011", 2)})
            script = re.sub(r"/dev/ttyUSB\d", lambda _: rack.plug(), script)
        path = ":".join(map(str, [*folders, project.env["PATH"]]))
        process = project.command(*under, "sh", "-ec", script, env={"PATH": path})
    assert process.returncode == 0, (process.stdout + process.stderr).decode()


def test_each_dev_command_is_run_by_ci_or_by_another_test():
    """test_install.py runs the blocks that have ./dev."""
    one_row = "./dev bench one_test"
    known = f"{(REPOSITORY / '.ci/run').read_text()}\n{one_row}\n./dev package"
    for script in SHOWN:
        words = script.partition(" [")[0]
        # --systems takes too long for CI.
        if script.startswith("./dev") and "\n" not in script and "--systems" not in script:
            assert re.search(f"{words}\\b", known), script
    bench = subprocess.run(one_row.split(), cwd=REPOSITORY, capture_output=True)
    assert b"prove / assay" in bench.stdout


def test_the_suite_that_replaces_the_loop_agrees_with_it(project):
    add_tests(project)
    project.write("assay.toml", blocks("docs/from-diff-loop.md", "toml")[0])
    (loop,) = blocks("docs/from-diff-loop.md", "sh")
    for reference, code in (("1\n", 0), ("2\n", 1)):
        project.write("cases/a.out", reference)
        assert project.run().code == project.command("sh", "-c", loop).returncode == code


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    source = REPOSITORY / page
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", source.read_text()):
        target = source.parent / file if file else source
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]
