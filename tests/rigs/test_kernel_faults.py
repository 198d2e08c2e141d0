"""A real kernel that warns, oopses, panics and hangs under a test."""

import shutil

from support.guest import KERNEL_FOLDER, by_id, faulty_module, guest_script, kernel, vm_flags
from support.project import ASSAY, PASSING_TAP

DO = "/sys/module/faulty/parameters/do"


def tell(project, name, words, settings=""):
    guest_script(project, name, f"{settings}\n{PASSING_TAP}; /bin/echo {words} >{DO}; exit 0")


def test_each_fault_fails_its_own_test_and_the_run_goes_on(project):
    tell(project, "1-known.t", "warn")
    tell(project, "2-suite.t", "good")
    tell(project, "3-suite.t", "good bad")
    tell(project, "4-warns.t", "warn")
    tell(project, "5-oopses.t", "oops")
    guest_script(project, "6-panics.t", f"{PASSING_TAP}; sleep 1; echo c >/proc/sysrq-trigger")
    guest_script(project, "7-passes.t", f"[ -e /set-up ] && {PASSING_TAP}")
    guest_script(project, "8-taints.t", f"echo 64 >/proc/sys/kernel/tainted; {PASSING_TAP}")
    guest_script(project, "set-up", f"insmod {faulty_module(project)} && touch /set-up")
    project.suite(
        'tests = "*.t"\nsetup = "./set-up"\n'
        '[[suite.override]]\ntests = "1-known.t"\nkernel-allow = "ring is full"\n'
        '[[suite.override]]\ntests = "4-warns.t"\nknown-bug = "no excuse"\nretries = 1'
    )
    run = project.run(*vm_flags(), "--in-order")
    causes = [test["cause"] for test in run.report["tests"]]
    assert causes == [None, None, "check", "kernel", "kernel", "kernel", None, "kernel"], run.out
    tests = by_id(run)
    parts = [(part["name"], part["status"]) for part in tests["3-suite.t"]["parts"]]
    assert parts == [("ring", "pass"), ("queue", "fail")]
    assert "faulty_warn [faulty]" in tests["4-warns.t"]["message"]
    assert "NULL pointer dereference" in tests["5-oopses.t"]["message"]
    assert tests["6-panics.t"]["message"] == "the kernel panicked: sysrq triggered crash"
    assert "tainted: U" in tests["8-taints.t"]["message"]
    for line in ("faulty: the ring is full", "Call Trace:", "sysrq_handle_crash", "EXPECTATION"):
        assert line in run.out


def test_a_hang_fails_with_the_console_s_last_lines(project):
    tell(project, "a.t", "hang")
    guest_script(project, "b.t", PASSING_TAP)
    project.suite('tests = "*.t"\ntarget-patience = 15')
    run = project.run(*vm_flags(), "--vm-load", faulty_module(project), "--in-order")
    assert run.statuses == {"a.t": "fail", "b.t": "pass"}
    assert by_id(run)["a.t"]["cause"] == "kernel" and "going round for ever" in run.out


def test_the_suites_of_a_boot_are_tests_and_variants_give_a_table(project):
    for name in ("old", "new"):
        (project / name).symlink_to(kernel())
    shutil.copy(faulty_module(project), project.root)
    project.script("a.t", PASSING_TAP)
    project.suite(
        f'tests = "a.t"\nvariants = ["old", "new"]\nvm.kernel = "{{variant}}"\n'
        f'vm.modules = "{KERNEL_FOLDER}"\nvariant.old.vm.load = "faulty.ko do=good"\n'
        'variant.new.vm.load = "faulty.ko do=good,bad,warn"'
    )
    run = project.run()
    assert run.statuses == {
        ("a.t", "old"): "pass",
        ("a.t", "new"): "pass",
        ("old::ring", "old"): "pass",
        ("new::ring", "new"): "pass",
        ("new::queue", "new"): "fail",
        ("new::(boot)", "new"): "fail",
    }
    assert "queue.drains" in run.out and ["test", "old", "new"] in map(
        str.split, run.out.split("\n")
    )
    assert project.run("--variant", "new", "new::queue").verdict == ("fail", "check")


def test_the_watch_works_at_home_and_on_a_target(project):
    """Both are in the guest, whose kernel may be hurt."""
    tell(project, "inner/warns.t", "warn")
    project.script("inner/passes.t", PASSING_TAP)
    for name, flags, verdict in [
        ("unwatched", "", "2 passed"),
        ("home", "--kernel-watch", "warns.t  (kernel"),
        ("target", "--kernel-watch --target-command 'sh -c'", "warns.t  (kernel"),
    ]:
        guest_script(
            project,
            f"{name}.sh",
            f"cd inner; {ASSAY} {flags} | tee out; grep '{verdict}' out && grep 'PASS.*passes' out",
        )
    project.suite('tests = "*.sh"\nformat = "exit"\nkernel-watch = false')
    project.write("inner/assay.toml", "")
    run = project.run(*vm_flags(), "--vm-load", faulty_module(project))
    assert run.code == 0, run.out


def test_a_fault_in_a_teardown_or_a_module_s_start_fails_the_run(project):
    guest_script(project, "a.t", PASSING_TAP)
    guest_script(project, "down", "echo c >/proc/sysrq-trigger")
    project.suite('tests = "a.t"\nteardown = "./down"')
    run = project.run(*vm_flags(), "--vm-load", f"{faulty_module(project)} do=oops")
    test, boot = run.report["tests"]
    assert test["message"].startswith("in the teardown after it, the kernel panicked")
    assert boot["id"].endswith("::(boot)") and "NULL pointer" in boot["message"]
