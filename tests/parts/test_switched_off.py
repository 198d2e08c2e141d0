"""A build on a system that lacks the library of every optional part. It reuses the folder of the
program under test, where only a few files must be compiled again."""

import os
import subprocess
from pathlib import Path

import pytest
from support.devices import write_script
from support.project import ASSAY, PASSING_TAP, output_of
from support.repository import commit
from support.samples import every_format

BUILD = Path(ASSAY).parents[1]
MISSING = ["libcurl", "libudev", "libevdev", "libiscsi"]


@pytest.fixture(scope="module", autouse=True)
def configure_messages(tmp_path_factory):
    packages = tmp_path_factory.mktemp("pkgconfig")
    for folder in output_of("pkg-config", "--variable", "pc_path", "pkg-config").strip().split(":"):
        for file in Path(folder).glob("*.pc"):
            if file.stem not in MISSING and not (packages / file.name).exists():
                (packages / file.name).symlink_to(file)
    (BUILD / "configured").unlink()  # so that ./dev switches the parts on again
    configure = subprocess.run(
        ["cmake", "-U", "__pkg_config_checked_*", "-DLOWDOWN=OFF", BUILD],
        env={**os.environ, "PKG_CONFIG_LIBDIR": str(packages)},
        capture_output=True,
        text=True,
        check=True,
    )
    output_of("cmake", "--build", BUILD, "--target", "product")
    return configure.stderr


def test_configuring_names_what_each_part_lacks(configure_messages):
    for library in [*MISSING, "lowdown"]:
        assert f"which needs {library} (" in configure_messages


def test_the_rest_installs_and_runs(project):
    output_of("cmake", "--install", BUILD, "--prefix", project.root.parent / "prefix")
    project.env["PATH"] = f"{project.root.parent}/prefix/bin:{project.env['PATH']}"
    assert b"6 passed, 0 failed" in project.command("sh", "-c", every_format(project)).stdout
    assert (project.root.parent / "prefix/share/man/man1/assay.1").exists()


@pytest.mark.parametrize(
    "grammar, call, library",
    [
        ("KEYBOARD", "KBD_OPEN DEVICE=none", "libevdev"),
        ("SCSI", "SCSI_OPEN DEVICE=iscsi://127.0.0.1:1/none/0", "libiscsi"),
    ],
)
def test_a_script_cannot_pass_by_expecting_trouble(project, grammar, call, library):
    write_script(project, grammar, f"d {call} ET_STATUS=STRING")
    run = project.run()
    assert run.only["status"] == "fail" and f"which needs {library}: install" in run.out


def test_mail_over_smtp_fails_with_the_reason(project):
    project.script("t/a.t", PASSING_TAP)
    project.write(
        "assay.toml",
        '[daily]\nto = "a@example.org"\nsmtp = "smtp://127.0.0.1:1"\n'
        '[[daily.stage]]\nname = "t"\ntests = ["t"]\n',
    )
    commit(project)
    run = project.assay("daily")
    assert run.code != 0 and "which needs libcurl: install" in run.err


@pytest.mark.parametrize("command", ["boards", "run a.py"])
def test_the_search_for_boards_fails_with_the_reason(project, command):
    project.write("a.py", "print(1)")
    run = project.assay(*command.split())
    assert run.code == 2 and "which needs libudev: install" in run.err


def test_asking_for_the_whole_manual_fails_with_the_reason(project):
    make = project.command("cmake", "--build", BUILD, "--target", "manual")
    assert make.returncode != 0 and b"which needs lowdown: install" in make.stdout
