"""A busybox root behind sshd and dropbear, and an arm64 machine."""

import os
import shutil
import signal
import subprocess

import pytest
from support.bare_root import dropbear, make_root
from support.needs import need
from support.project import PASSING_TAP, REPOSITORY, output_of, wait_until
from support.ssh_server import ssh_server
from support.target_tests import *  # noqa: F403
from support.target_tests import Reach, interrupt

ARM64 = REPOSITORY / "build/arm64"


@pytest.fixture(params=["sshd", "dropbear"])
def target(project, request):
    top = project.root.parent
    enter = make_root(top)
    with ssh_server() if request.param == "sshd" else dropbear(top, enter) as folder:
        (folder / "profile").write_text(f"echo You have mail.; exec {enter}")
        project.env["PATH"] = f"{folder}:{project.env['PATH']}"
        yield Reach(["--target", "ssh://router"], top / "root/tmp", top / "logins")


def test_the_target_cleans_up_if_assay_is_killed(project, target):
    """A shell that is assay's own child would be killed with it, perhaps too soon."""
    assert interrupt(project, target, signal.SIGKILL) == -9


def test_a_connection_that_breaks_is_no_pass(project, target):
    project.script("a.t", f'{PASSING_TAP}; echo $$ >"$TMPDIR/test"; sleep 300')
    assay = project.start(*target.flags)
    target.pid_in("test")
    os.kill(int(output_of("pgrep", "-P", str(assay.pid), "-x", "ssh")), signal.SIGTERM)
    out = assay.communicate()[0].decode()
    assert assay.returncode == 1 and "the connection to router was lost" in out
    wait_until(lambda: not target.leftovers())


def test_a_full_disk_fails_only_the_tests_that_it_hits(project):
    enter = make_root(project.root.parent, room="1m")
    project.write("big", bytes(3 << 20))
    project.script("a.t", f'# assay: files = "big"\n{PASSING_TAP}')
    project.script("b.t", f"{PASSING_TAP}; yes '# more' | head -c 3000000; echo not ok; exit 0")
    project.script("c.t", PASSING_TAP)
    copying, printing, last = project.run("--target-command", enter, "-j1").report["tests"]
    assert copying["cause"] == "setup" and "No space left" in copying["message"]
    assert printing["cause"] == "setup" and "the disk is full" in printing["message"]
    assert last["status"] == "pass"


def test_what_a_test_has_mounted_is_not_emptied(project):
    enter = make_root(project.root.parent)
    precious = project.write("../root/tmp/precious/file", "")
    project.script("a.t", f'mount -o bind /tmp/precious "$PLACE" && {PASSING_TAP}')
    project.suite('tests = "a.t"\nenv.PLACE = "{tmp}"')
    assert project.run("--target-command", enter).code == 0 and precious.exists()


ARM_INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t devtmpfs none /dev
mount -t proc none /proc
for module in /*.ko; do insmod "$module"; done
# It is opened only once, since closing it drops what has come.
until [ -e /dev/vport0p1 ] && command exec 3<>/dev/vport0p1; do sleep 0.1; done
sh -c "$(cat /script)" <&3 >&3
poweroff -f
"""

# It writes "arm\\n", and then loads from address 0 if it has an argument.
ARM_PROGRAM = """.global _start
_start: mov x0, 1; adr x1, text; mov x2, 4; mov x8, 64; svc 0
  ldr x0, [sp]; subs x0, x0, 1; beq end; mov x0, 0; ldr x0, [x0]
end: mov x8, 93; svc 0
text: .ascii "arm\\n"
"""


def test_programs_of_another_architecture_run_on_a_machine_of_that_kind(project):
    need("qemu-system-aarch64", "aarch64-linux-gnu-as", "cpio")
    root = project / "../arm"
    project.write("../arm/init", ARM_INIT).chmod(0o755)
    for name in ("bin", "dev", "proc", "tmp"):
        (root / name).mkdir()
    shutil.copy(next(ARM64.glob("**/bin/busybox")), root / "bin")
    for number, name in enumerate(["virtio_ring", "virtio", "virtio_mmio", "virtio_console"]):
        for module in ARM64.glob(f"**/{name}.ko"):
            shutil.copy(module, root / f"{number}.ko")
    project.script(
        "../boot",
        f'cd {root} && printf %s "$1" >script && find . | cpio -o -H newc --quiet >../initramfs\n'
        "exec qemu-system-aarch64 -M virt -cpu cortex-a57 -m 256 -nodefaults -display none "
        f"-kernel {next(ARM64.glob('boot/vmlinuz-*'))} -initrd ../initramfs -no-reboot "
        "-append 'quiet panic=-1' -chardev stdio,id=line,signal=off "
        "-device virtio-serial-device -device virtserialport,chardev=line",
    )
    subprocess.run(
        "aarch64-linux-gnu-as -o ../a.o && aarch64-linux-gnu-ld -o arm.test ../a.o",
        shell=True,
        check=True,
        cwd=project.root,
        input=ARM_PROGRAM.encode(),
    )
    project.write("arm.test.ref", "arm\n")
    project.suite(
        'tests = "arm.test"\ntarget-patience = 100\n'
        '[[suite.test]]\nname = "crashes"\nformat = "exit"\ncommand = ["./arm.test", "1"]'
    )
    assert project.run("arm.test").verdict == ("fail", "setup")
    run = project.run("--target-command", project / "../boot")
    assert [test["cause"] for test in run.report["tests"]] == [None, "signal"], run.out
