"""A root of busybox alone, which shares no files with this machine, behind a real ssh server."""

import shutil
import subprocess
from contextlib import contextmanager

from support.needs import need
from support.project import REPOSITORY, free_port, output_of, wait_until

DROPBEAR = REPOSITORY / "build/dropbear/usr"


def make_root(folder, room=""):
    """Returns a script that runs its argument there. With `room`, /tmp is a disk of that size."""
    need("/bin/busybox", "unshare")
    root = folder / "root"
    for name in ("bin", "dev", "proc", "tmp"):
        (root / name).mkdir(parents=True)
    shutil.copy("/bin/busybox", root / "bin")
    for name in set(output_of("/bin/busybox", "--list").split()) - {"busybox"}:
        (root / "bin" / name).symlink_to("busybox")
    (root / "dev/null").touch()
    (folder / "inside").write_text(
        f"set -e; mount --bind /dev/null {root}/dev/null; mount --rbind /proc {root}/proc\n"
        f"ln -sfn /proc/self/fd/2 {root}/dev/stderr\n"
        + (f"mount -t tmpfs -o size={room} none {root}/tmp\n" if room else "")
        + f'exec env -i TMPDIR=/tmp HOME=/ PATH=/bin /usr/sbin/chroot {root} /bin/sh -c "$1"\n'
    )
    enter = folder / "enter"
    enter.write_text(
        f"#!/bin/sh\necho >>{folder}/logins\n"
        f'exec unshare -rm sh {folder}/inside "${{1-$SSH_ORIGINAL_COMMAND}}"\n'
    )
    enter.chmod(0o755)
    return enter


@contextmanager
def dropbear(folder, command):
    """Gives a folder for PATH, whose ssh takes any host name to this server."""
    need("ssh", "root")
    home, port = folder / "dropbear", free_port()
    (home / ".ssh").mkdir(parents=True, mode=0o700)
    env = {"LD_LIBRARY_PATH": str(DROPBEAR / "lib/x86_64-linux-gnu"), "PATH": "/usr/bin:/bin"}
    key = output_of(DROPBEAR / "bin/dropbearkey", "-t", "ed25519", "-f", home / "host", env=env)
    (home / "known").write_text("rig " + key.splitlines()[-2])
    output_of("ssh-keygen", "-qt", "ed25519", "-N", "", "-f", home / "user")
    shutil.copy(home / "user.pub", home / ".ssh/authorized_keys")
    (home / "notice").write_text("Authorised use only\n")
    (home / "client").write_text(
        f"HostName 127.0.0.1\nPort {port}\nIdentityFile {home}/user\nHostKeyAlias rig\n"
        f"UserKnownHostsFile {home}/known\n"
    )
    (home / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {home}/client "$@"\n')
    (home / "ssh").chmod(0o755)
    # It takes its keys only from the home that the list of users gives.
    (home / "passwd").write_text(f"root:x:0:0::{home}:/bin/sh\n")
    private = f'mount --bind {home}/passwd /etc/passwd && exec "$@"'
    options = ["-FEs", "-p", f"127.0.0.1:{port}", "-r", home / "host", "-P", home / "pid"]
    options += ["-b", home / "notice", "-c", command]
    server = subprocess.Popen(
        [
            "env",
            "--default-signal",
            "unshare",
            "--mount",
            "sh",
            "-c",
            private,
            "sh",
            DROPBEAR / "sbin/dropbear",
            *options,
        ],
        env=env,
    )
    try:
        wait_until((home / "pid").exists)
        yield home
    finally:
        server.terminate()
        server.wait()
