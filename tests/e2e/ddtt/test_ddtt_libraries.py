"""A script tests the library that was asked for, and never another of the same name."""

import shutil

import pytest
from support.libraries import own_copy_of
from support.project import output_of


@pytest.mark.parametrize("folder", ["plain", "v1:2", "a;b", "$LIB"])
def test_a_dependency_comes_from_the_library_path(project, folder):
    own_copy_of(project, "libz.so.1", folder)
    assert project.run("--lib-path", folder, "T.SCR").verdict == ("pass", None)


@pytest.mark.parametrize("tags", ["--enable-new-dtags", "--disable-new-dtags"])
def test_the_host_s_own_library_never_stands_in_for_one_in_a_runpath(project, tags):
    own_copy_of(project, "libffi.so.8", "deps", f"-Wl,{tags},-rpath,$ORIGIN/deps")
    run = project.run("T.SCR")
    assert run.verdict == ("fail", "setup") and "add --lib-path deps" in run.out
    # The host needs a whole libffi. With that, the script gets as far as its check.
    shutil.copy(output_of("gcc", "-print-file-name=libffi.so.8").strip(), project / "deps")
    shutil.copytree(project / "deps", project / "other")
    for folder in ("deps", "other"):
        assert project.run("--lib-path", folder, "T.SCR").verdict == ("fail", "check")


def test_a_runpath_that_shadows_nothing_is_followed(project):
    own_copy_of(project, "libz.so.1", "deps", "-Wl,-rpath,$ORIGIN/deps")
    assert project.run("T.SCR").verdict == ("pass", None)


def test_errno_is_that_of_the_c_library_that_was_called(project):
    shutil.copy(output_of("gcc", "-print-file-name=libc.so.6").strip(), project / "second.so")
    project.write("C.GRA", 'CHDIR $DLL=second.so $CALL="int R(char* P)" $EXPECTED R=NUM ERRNO=NUM')
    project.write("T.SCR", "@NEWALIAS c C.GRA\nc CHDIR P=/missing EV_R=-1 EV_ERRNO=2")
    assert project.run("T.SCR").verdict == ("pass", None)
