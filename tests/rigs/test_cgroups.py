"""The default of -j under a real kernel's CPU quotas, and its limit on memory, in a guest with three cores."""

import pytest
from support.guest import guest_script, vm_flags
from support.project import ASSAY

# Each waits until the tests that fit beside it have surely started, and counts them.
COUNTER = "mkdir on/$$; sleep 2; ls on | wc -l >>counts; sleep 1; rmdir on/$$; echo 1..0"
PRELUDE = f"""set -e
cd inner
mkdir on 'c g'
most_at_once() {{
  rm -f counts
  sh -c 'echo $$ >"c g/a/b/cgroup.procs" && exec {ASSAY} run ?.t' >/dev/null 2>&1
  sort counts | tail -n 1
}}
"""
VERSION_1 = """mount -t cgroup -o cpu,cpuacct none 'c g'
mkdir -p 'c g/a/b'
most_at_once
echo 150000 >'c g/a/cpu.cfs_quota_us'
most_at_once"""
VERSION_2 = f"""mount -t cgroup2 none 'c g'
mkdir -p 'c g/a/b' 'c g/small'
for group in . a; do echo +cpu +memory >"c g/$group/cgroup.subtree_control"; done
echo 200000 >'c g/a/cpu.max'
most_at_once
echo 100000 >'c g/a/b/cpu.max'
most_at_once
echo 20M >'c g/small/memory.max'
{ASSAY} run hog.t | grep -o '(SIGKILL); the kernel killed it for lack of memory'"""


@pytest.mark.parametrize(
    "script, expected",
    [
        (VERSION_1, "3\n2\n"),
        (VERSION_2, "2\n1\n(SIGKILL); the kernel killed it for lack of memory\n"),
    ],
    ids=["version 1", "version 2"],
)
def test_control_groups_are_heeded(project, script, expected):
    for number in range(3):
        project.script(f"inner/{number}.t", COUNTER)
    hog = 'echo $$ >"c g/small/cgroup.procs"; exec dd if=/dev/zero of=/dev/null bs=100M count=1'
    guest_script(project, "inner/hog.t", hog)
    project.write("inner/assay.toml", "")
    guest_script(project, "a.test", PRELUDE + script)
    project.write("a.test.ref", expected)
    project.suite('tests = "a.test"\nvm.cpus = 3')
    run = project.run(*vm_flags())
    assert run.code == 0, run.out + run.err
