"""--vm with Debian's kernel: results, kernels that do not boot, and assay's end."""

import os
import signal

import pytest
from support.guest import KERNEL_FOLDER, guest_script, kernel, vm_flags
from support.harnesses import cmake, sh_tests
from support.project import PASSING_TAP, REPOSITORY, is_gone, output_of, wait_until
from support.samples import shell_test, suite_of
from support.travellers import add_programs, add_scripts, check_same_as_at_home


def test_scripts_have_the_results_of_home(project):
    add_scripts(project)
    suite_of(project, shell_test(project, "ddtt", "exit 1", "d"), "ddtt")
    run = check_same_as_at_home(project, *vm_flags())
    assert "sleep 60  sleeps" in run.out and "R: expected 0, actual 256" in run.out


def test_programs_have_the_results_of_home(project):
    add_programs(project)
    needs_file = "set_tests_properties(reads PROPERTIES REQUIRED_FILES made DEPENDS writes)"
    cmake(project, sh_tests(writes="touch made", reads="true", fails="false") + needs_file)
    project.suite('tests = "build"')
    project.write("assay.toml", project.read("assay.toml").replace("timeout = 4", "timeout = 8"))
    project.files = lambda: None  # a puppet keeps a log
    check_same_as_at_home(project, *vm_flags())


def test_a_user_who_is_not_root_gets_guests_that_change_nothing(project):
    project.write("precious", "mine\n")
    image = project.write("disk.img", b"image".ljust(1 << 20, b"\0"))
    checks = [
        '[ "$(id -u) $(nproc)" = "0 2" ] && grep -q rig=1 /proc/cmdline',
        "grep -q '^MemTotal: *4[0-9][0-9][0-9][0-9][0-9] kB' /proc/meminfo",
        '[ "$(cat /sys/block/vda/size /sys/module/loop/parameters/max_part)" = "$(echo 8192; echo 7)" ]',
        '[ "$(head -c 5 /dev/vdb)" = image ] && echo spoilt >/dev/vdb && sync',
        f'[ "$(ulimit -n)" = {os.sysconf("SC_OPEN_MAX")} ]',
        "grep -q Rig /sys/class/dmi/id/sys_vendor",
        "echo theirs >precious && rm a.t && unshare -r true && modprobe uinput",
    ]
    for name in "ab":
        guest_script(project, f"{name}.t", " && ".join([*checks, PASSING_TAP]))
    project.suite(
        f'tests = "*.t"\n[suite.vm]\nkernel = "{kernel()}"\nmodules = "{KERNEL_FOLDER}"\ncpus = 2\n'
        'memory = "512M"\nguests = 2\nkernel-args = "rig=1 loop.max_part=7"\nload = "loop"\n'
        'disks = ["4M", "disk.img"]\nqemu-args = ["-smbios", "type=1,manufacturer=Rig"]'
    )
    before = project.files()
    as_user = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
    run = project.run(under=as_user)
    assert run.code == 0, run.out + run.err
    assert {test["node"] for test in run.report["tests"]} == {"guest 1", "guest 2"}
    assert project.files() == before and image.read_bytes().startswith(b"image")


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--vm", "arm64"], "it is for aarch64"),
        (["--vm", "cut", "--vm-modules", KERNEL_FOLDER], "cannot boot cut: "),
        (["--vm", "whole", "--vm-modules", "empty"], "it lacks 9P over virtio"),
        ([*vm_flags(), "--vm-load", "no_such"], "there is no module no_such"),
        ([*vm_flags(), "--vm-load", "loop max_part=x"], "cannot load the module loop: Invalid"),
    ],
)
def test_a_guest_that_cannot_start_gives_the_cause(project, flags, cause):
    (project / "arm64").symlink_to(next(REPOSITORY.glob("build/arm64/boot/vmlinuz-*")))
    (project / "whole").symlink_to(kernel())
    (project / "empty").mkdir()
    project.write("cut", kernel().read_bytes()[:2_000_000])
    project.script("a.t", PASSING_TAP)
    project.suite(f'tests = "a.t"\ntarget-patience = {3 if "cut" in flags else 30}')
    run = project.run(*flags)
    assert run.code == 2 and cause in run.err and not run.out


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_guest_outlives_assay(project, number):
    project.script("a.t", PASSING_TAP)
    project.script("b.t", "sleep 300")
    assay = project.start(*vm_flags(), "--in-order")
    assert assay.stdout.readline().startswith(b"PASS")
    qemu = int(output_of("pgrep", "-P", str(assay.pid), "qemu"))
    assay.send_signal(number)
    assay.communicate()
    wait_until(lambda: is_gone(qemu))


def test_the_agent_s_flag_does_nothing_outside_a_guest(project):
    run = project.assay("--be-guest")
    assert run.code == 2 and "for assay's own use" in run.err
