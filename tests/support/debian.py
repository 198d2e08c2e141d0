"""A bare Debian of any release, in a folder. It needs root."""

import re
import subprocess

from support.needs import need
from support.project import output_of

RELEASES = {11: "bullseye", 12: "bookworm", 13: "trixie"}
# Mounts that a container has too. They, and every process, end with the script.
ENTER = """root=$1; shift
mount --bind "$root" "$root" && mount -t proc proc "$root/proc"
mount -t sysfs -o ro sysfs "$root/sys" && mount -t tmpfs tmpfs "$root/dev/shm"
mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
mount --bind "$root/dev/pts/ptmx" "$root/dev/ptmx"
if [ "$SHARED" ]; then mount --bind "$SHARED" "$root/mnt"; fi
chroot "$root" "$@"
exit $?"""

# Debian 13 has no useradd to begin with.
ADD_USER = """echo user:x:1000:1000::/home/user:/bin/bash >>/etc/passwd; echo user:x:1000: >>/etc/group
echo 'user:*:::::::' >>/etc/shadow; install -d -o user -g user /home/user"""


class Debian:
    """It has only the essential packages and apt, and one user besides root."""

    def __init__(self, root, release, include=()):
        need("root", "mmdebstrap")
        self.root = root
        # None of this machine's settings is lost, but for its hooks, which call programs that are
        # not there.
        options = output_of("apt-config", "dump", "--no-empty", "Acquire").splitlines()
        output_of(
            *["mmdebstrap", "--variant=apt", *[f"--include={each}" for each in include]],
            *[f"--aptopt={line}" for line in options if re.search("Proxy|Check-", line)],
            *[RELEASES[release], root],
            stdin=subprocess.DEVNULL,
        )
        (root / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # start no service
        (root / "usr/sbin/policy-rc.d").chmod(0o755)
        (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
        self.sh(ADD_USER)

    def sh(self, script, user="root", shared=""):
        """Starts in the user's home. The folder `shared` is at /mnt."""
        return output_of(
            *["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-ec", ENTER, "sh"],
            *[self.root, "su", "--login", user, "--command", f"set -e; exec 2>&1; {script}"],
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "SHARED": shared},
            stdin=subprocess.DEVNULL,
        )
