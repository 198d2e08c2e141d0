"""assay as users get it: from the Debian package, and from a clone under any prefix."""

import os
import re
import shutil
import subprocess

import pytest
from docs import blocks
from project import PASSING_TAP, REPOSITORY, Project
from repository import commit
from samples import every_format


def output_of(*argv, **options):
    process = subprocess.run(argv, text=True, capture_output=True, **options)
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
    return process.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Follows the README in a clone, which is then removed. Gives the prefix, with the package."""
    origin = Project(tmp_path_factory.mktemp("origin"))
    names = output_of("git", "ls-files", "-zco", "--exclude-standard", cwd=REPOSITORY)
    for name in filter(lambda name: (REPOSITORY / name).is_file(), names.split("\0")):
        (origin / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / name, origin / name)
    commit(origin)
    clone, home = origin.root.parent / "clone", origin.root.parent / "some one"
    output_of("git", "clone", "-q", origin.root.as_uri(), clone)
    home.mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "CCACHE_BASEDIR"}
    for block in blocks("README.md", "sh") + blocks("docs/writing-tests.md", "sh"):
        for line in block.splitlines() if "./dev" in block else []:
            # The tests are what is running now, and the package goes into a Debian of its own.
            if not line.startswith("./dev test"):
                line = line.replace("sudo apt install", "cp -t ~").replace("~", f"'{home}'")
                output_of("sh", "-c", line, cwd=clone, env=environment)
    shutil.rmtree(clone)
    return home / ".local"


@pytest.fixture
def user(project, installed):
    project.env["PATH"] = f"{installed}/bin:{project.env['PATH']}"
    return project


def succeeds(project, script):
    process = project.command("sh", "-ec", script)
    assert process.returncode == 0, (process.stdout + process.stderr).decode()
    return process.stdout.decode()


def test_every_format_runs_from_the_prefix(user):
    assert "0 failed, 0 known bugs, 6 total" in succeeds(user, every_format(user))


def test_the_package_brings_all_that_it_needs_to_a_bare_debian(project, installed):
    (package,) = installed.parent.glob("assay_*.deb")
    sources = output_of(
        *["apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main"],
        *["Origin: Debian", "Component: main", "Identifier: Packages"],
    )
    # None of this machine's settings is lost, but for its hooks, which call programs that are not there.
    options = output_of("apt-config", "dump", "--no-empty", "Acquire").splitlines()
    project.write("run", every_format(project) + " && zcat /usr/share/man/man1/assay.1.gz")
    report = project.root.parent / "output"
    output_of(
        *["mmdebstrap", "--variant=apt", "--format=null", f"--include={package}"],
        *[f"--aptopt={line}" for line in options if re.search("Proxy|Check-", line)],
        f'--setup-hook=mkdir -p "$1{package.parent}" && cp "{package}" "$1{package}"',
        f'--customize-hook=cp -a {project.root} "$1/srv"',
        f'--customize-hook=chroot "$1" sh -c "cd /srv/project && sh run" >{report} 2>&1 || true',
        *["", "/dev/null", "-"],
        input=sources,
    )
    assert "0 failed, 0 known bugs, 6 total" in report.read_text() and ".TH" in report.read_text()


def test_the_cmake_recipe_registers_a_suite_that_can_fail(user):
    head = "cmake_minimum_required(VERSION 3.16)\nproject(p C CXX)\n"
    user.write("CMakeLists.txt", head + blocks("docs/ci.md", "cmake")[0])
    user.write("tool.c", '#include <stdio.h>\nint main(void) { puts("1"); }')
    user.write("limits.c", "#include <assay/test.h>\nint main(void) { return test_result(); }")
    user.write("files.cpp", blocks("docs/ddtt-calls.md", "cpp")[0])
    user.script("tests/a.test", "limits && tool", "1\n")
    user.write("tests/FILES.GRA", "FileSize $DLL=FILES PATH=STRING $EXPECTED SIZE=NUM")
    user.write("tests/A.SCR", "@NEWALIAS f FILES.GRA\nf FileSize PATH=a.test.ref EV_SIZE=2")
    ctest = "ctest --test-dir out -V"
    assert "2 passed" in succeeds(user, f"cmake -B out -G Ninja && cmake --build out && {ctest}")
    user.write("tests/a.test.ref", "2\n")
    assert "1 passed, 1 failed" in succeeds(user, f"! {ctest}") and not (user / ".assay").exists()


def test_pkg_config_finds_the_headers(user, installed):
    user.write("a.c", "#include <assay/test.h>\nint main(void) { return test_result(); }")
    user.env["PKG_CONFIG_PATH"] = f"{installed}/lib/pkgconfig"
    succeeds(user, 'eval "cc $(pkg-config --cflags assay) a.c" && ./a.out')
    assert succeeds(user, "assay --version") == "assay " + succeeds(
        user, "pkg-config --modversion assay"
    )


def test_every_command_and_every_doc_has_a_manual_page(user, installed):
    user.env.update(MANPATH=f"{installed}/share/man", LC_ALL="C.UTF-8", MANWIDTH="200")
    commands = re.findall(r"^  ([a-z]+) ", succeeds(user, "assay --help"), re.M)
    assert len(commands) > 15
    for command in commands:
        page = user.command("man", "--warnings", "1", f"assay-{command}")
        flags = re.findall(r"--[a-z-]+", succeeds(user, f"assay {command} --help"))
        assert page.stderr == b"" and all(flag in page.stdout.decode() for flag in flags), command
    for doc in (REPOSITORY / "docs").glob("*.md"):
        page = succeeds(user, f"man 7 assay-{doc.stem}")
        assert f"assay-{doc.stem} - {doc.read_text().splitlines()[0][2:]}" in page
        assert "](" not in page


def test_zsh_completes(user, installed):
    user.script("tests/a.t", PASSING_TAP)
    user.write(
        ".zshrc",
        f"fpath=('{installed}/share/zsh/site-functions' $fpath); autoload compinit; compinit -uD\n"
        "PS1=; show() { print -r -- $BUFFER > typed; exit }; zle -N show; bindkey '^X' show\n",
    )
    keys = r"$'assay hist\t--js\ttes\t\x18'"
    driver = f"zmodload zsh/zpty; zpty z ZDOTDIR=. zsh -i; zpty -wn z {keys}; zpty -r z"
    user.command("zsh", "-fc", driver, env={"TERM": "xterm"})
    assert user.read("typed").strip().rstrip("/") == "assay history --json tests"
