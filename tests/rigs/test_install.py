"""assay as users get it: from the archive, from the Debian package, and under any prefix."""

import functools
import http.server
import os
import re
import shutil
import threading
from pathlib import Path

import pytest
from support.archive import check_run, unpack_and_run
from support.debian import Debian
from support.docs import blocks
from support.libraries import own_copy_of
from support.needs import need
from support.project import PASSING_TAP, REPOSITORY, Project, output_of
from support.repository import commit, copy_sources
from support.samples import every_format
from support.ssh_server import ssh_server


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    origin = Project(tmp_path_factory.mktemp("origin"))
    copy_sources(origin.root)
    commit(origin)
    output_of("git", "clone", "-q", origin.root.as_uri(), origin.root.parent / "clone")
    return origin.root.parent / "clone"


@pytest.fixture(scope="module")
def installed(clone):
    """Follows the manual in a clone, which is then removed. Gives the prefix, which lies beside the
    package and the archive."""
    home = clone.parent / "some one"
    home.mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "CCACHE_BASEDIR"}
    for page in ("README.md", "docs/writing-tests.md", "docs/installing.md"):
        for block in blocks(page, "sh"):
            for line in block.splitlines() if "./" in block else []:
                # The tests are what is running now, and the package goes into a Debian of its own.
                if not line.startswith("./dev test"):
                    line = line.replace("sudo apt install", "cp -t ~").replace("~", f"'{home}'")
                    output_of("sh", "-c", line, cwd=clone, env=environment)
    shutil.copy(*clone.glob("build/assay-*.tar.gz"), home)
    shutil.rmtree(clone)
    return home / ".local"


@pytest.fixture
def archive(installed):
    (archive,) = installed.parent.glob("assay-*.tar.gz")
    return archive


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


def test_the_package_brings_all_that_it_needs_to_a_bare_debian(project, installed, tmp_path):
    debian = Debian(tmp_path / "root", int(Path("/etc/debian_version").read_text().split(".")[0]))
    script = every_format(project) + " && zcat /usr/share/man/man1/assay.1.gz"
    shutil.copy(*installed.parent.glob("assay_*.deb"), project.root)
    install = "apt-get update && apt-get install -y --no-install-recommends ./assay_*.deb"
    output = debian.sh(f"cd /mnt; {install}; {script}", shared=project.root)
    shutil.rmtree(debian.root)
    assert "0 failed, 0 known bugs, 6 total" in output and ".TH" in output


def test_the_archive_prefers_this_system_s_c_library(project, archive):
    shutil.copy(archive, project.root.parent)
    check_run(succeeds(project, "cd ..\n" + unpack_and_run(project)), with_system_libc=True)


def test_the_archive_runs_where_there_is_no_c_library_at_all(project, archive, tmp_path):
    need("root", "/bin/busybox")
    script, home = unpack_and_run(project), tmp_path / "root/a: b"
    shutil.copytree(project.root, home / "project")
    own_copy_of(project, "libresolv.so.2", "deps")
    shutil.copytree(project.root, home / "other")
    script += " && assay ddtt check E.SCR && cd ../other && assay --lib-path deps T.SCR"
    shutil.copy(archive, home)
    for folder in ("bin", "dev", "proc", "tmp"):
        (home.parent / folder).mkdir()
    shutil.copy("/bin/busybox", home.parent / "bin")
    # PATH cannot hold a colon, so the folder is reached through a link.
    (home.parent / "home").symlink_to(home.name)
    enter = """chown -R 65534 . && chroot . /bin/busybox --install -s /bin
        mount -t proc proc proc && touch dev/null && mount --bind /dev/null dev/null
        chroot --userspec=65534 . /bin/env -i HOME=/home PATH=/bin sh -ec "cd; $0" 2>&1"""
    output = output_of("unshare", "--mount", "sh", "-ec", enter, script, cwd=home.parent)
    check_run(output, with_system_libc=False)


def test_the_archive_serves_as_prove_and_as_a_worker(project, archive):
    project.script("t/a.t", f'[ -z "$LD_LIBRARY_PATH" ] && {PASSING_TAP}')
    succeeds(project, f"tar -C .. -xf '{archive}' && ln -s ../assay-*/bin/assay prove")
    assert "Result: PASS" in succeeds(project, "./prove t")
    with ssh_server() as folder:
        assert "1 passed" in succeeds(project, f"PATH={folder}:$PATH ../assay-*/bin/assay --ssh a")


@pytest.mark.parametrize("language, place", [("yaml", 0), ("yaml", 1), ("groovy", 0)])
def test_the_commands_of_a_ci_job_need_no_installed_assay(project, archive, language, place):
    job = blocks("docs/ci.md", language)[place]
    download, run = re.findall(r"^ *(?:- run: |- |sh ')(.*~/assay.*?)'?$", job, re.M)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=archive.parent)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        project.env["ASSAY_URL"] = f"http://127.0.0.1:{server.server_port}/{archive.name}"
        succeeds(project, download)
    project.script("a.t", PASSING_TAP)
    assert "1 passed" in succeeds(project, run) and (project / "report/index.html").exists()
    project.script("a.t", "exit 1")
    assert project.command("sh", "-c", run).returncode == 1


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
