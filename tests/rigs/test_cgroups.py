"""The default of -j under a real kernel's CPU quotas, and its limit on memory, in a guest with three cores."""

import pytest
from support.guest import Guest

# Each waits until the tests that fit beside it have surely started, and counts them.
COUNTER = (
    "#!/bin/sh\\nmkdir on/$$; sleep 2; ls on | wc -l >>counts; sleep 1; rmdir on/$$; echo 1..0"
)


@pytest.fixture
def guest(tmp_path):
    guest = Guest(tmp_path, cores=3)
    try:
        guest.boot(drivers=False)
        guest.sh(f"mkdir on 'c g'; for n in 1 2 3; do printf '{COUNTER}' >$n.t; done")
        yield guest
    finally:
        guest.stop()


def most_at_once(guest, group):
    guest.sh(f"rm -f counts; echo $$ >'c g/{group}/cgroup.procs' && assay run *.t >/dev/null")
    return max(map(int, guest.sh("cat counts").split()))


def test_version_1(guest):
    guest.sh("mount -t cgroup -o cpu,cpuacct none 'c g' && mkdir -p 'c g/a/b'")
    assert most_at_once(guest, "a/b") == 3
    guest.sh("echo 150000 >'c g/a/cpu.cfs_quota_us'")
    assert most_at_once(guest, "a/b") == 2


def test_nested_groups_of_version_2(guest):
    guest.sh("mount -t cgroup2 none 'c g' && mkdir -p 'c g/a/b'")
    guest.sh("cd 'c g'; for g in . a; do echo +cpu >$g/cgroup.subtree_control; done")
    guest.sh("echo 200000 >'c g/a/cpu.max'")
    assert most_at_once(guest, "a/b") == 2
    guest.sh("echo 100000 >'c g/a/b/cpu.max'")
    assert most_at_once(guest, "a/b") == 1


def test_a_test_that_the_kernel_kills_for_memory_says_so(guest):
    guest.sh(
        "mount -t cgroup2 none 'c g' && mkdir 'c g/a' && echo +memory >'c g/cgroup.subtree_control'"
    )
    guest.sh("echo 20M >'c g/a/memory.max'")
    hog = 'echo $$ >"c g/a/cgroup.procs"; exec dd if=/dev/zero of=/dev/null bs=100M count=1'
    guest.sh(f"echo '#!/bin/sh' >hog.t; echo '{hog}' >>hog.t")
    assert "(SIGKILL); the kernel killed it for lack of memory" in guest.sh(
        "assay run hog.t || true"
    )
