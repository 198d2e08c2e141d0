"""Debian's kernel, for --vm."""

import shutil

from support.needs import need
from support.project import REPOSITORY, output_of

KERNEL_FOLDER = REPOSITORY / "build/amd64-kernel"
# Only a guest has this as its first process.
IN_GUEST = "grep -q -e --be-guest /proc/1/cmdline"
ONLY_IN_GUEST = f"{IN_GUEST} || exit 99"


def kernel():
    need("qemu-system-x86_64")
    (image,) = KERNEL_FOLDER.glob("boot/vmlinuz-*")
    return image


def vm_flags():
    return ["--vm", kernel(), "--vm-modules", KERNEL_FOLDER]


def guest_script(project, name, body):
    """It does nothing on this machine."""
    project.script(name, f"{ONLY_IN_GUEST}\n{body}")


def faulty_module(project):
    """Built from rigs/guest/faulty.c."""

    def build(module):
        folder = module.with_name("faulty-build")
        folder.mkdir()
        shutil.copy(REPOSITORY / "tests/rigs/guest/faulty.c", folder)
        (folder / "Kbuild").write_text("obj-m := faulty.o\n")
        (objects,) = KERNEL_FOLDER.glob("usr/src/*-amd64")
        (makefile,) = KERNEL_FOLDER.glob("usr/src/*-common/Makefile")
        output_of("make", "-C", objects, "-f", makefile, f"M={folder}", "modules")
        shutil.copy(folder / "faulty.ko", module)

    return project.made_once("faulty.ko", build)


def by_id(run):
    assert run.report, run.err
    return {test["id"]: test for test in run.report["tests"]}
