"""A real sshd on loopback, with keys of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.needs import need
from support.project import REPOSITORY, free_port, wait_until


@contextmanager
def ssh_server():
    """Gives a folder for PATH, whose ssh takes any host name to this server. A login first runs the
    script `profile` there."""
    need("ssh")
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        for key in ("host", "user"):
            subprocess.run(
                ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True
            )
        (folder / "profile").write_text("")
        (folder / "notice").write_text("Authorised use only\n")
        (folder / "server").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile {folder}/pid\n"
            f"AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nPasswordAuthentication no\n"
            f"Banner {folder}/notice\nSetEnv HOME={folder}\n"
            f'ForceCommand . {folder}/profile; exec $AROUND sh -c "exec $SSH_ORIGINAL_COMMAND"\n'
        )
        (folder / "known").write_text("rig " + (folder / "host.pub").read_text())
        (folder / "client").write_text(
            f"HostName 127.0.0.1\nPort {port}\nIdentityFile {folder}/user\nHostKeyAlias rig\n"
            f"UserKnownHostsFile {folder}/known\n"
        )
        client = f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/client "$@"\n'
        (folder / "ssh").write_text(client)
        (folder / "ssh").chmod(0o755)
        # Under root, sshd wants a user and an empty folder that only its package would have made.
        (folder / "passwd").write_text(
            Path("/etc/passwd").read_text() + "sshd:x:65534:65534::/run/sshd:/usr/sbin/nologin\n"
        )
        prepare = (
            f"mount --bind {folder}/passwd /etc/passwd && mount -t tmpfs -o mode=755 none /run && "
            'mkdir /run/sshd && exec "$@"'
        )
        private = ["unshare", "--mount", "sh", "-c", prepare, "sh"] if os.geteuid() == 0 else []
        program = REPOSITORY / "build/sshd/usr/sbin/sshd"
        server = subprocess.Popen([*private, program, "-Dqe", "-f", folder / "server"])
        try:
            wait_until((folder / "pid").exists)
            yield folder
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":  # for the benchmarks; it serves until its input ends
    with ssh_server() as served:
        print(served, flush=True)
        sys.stdin.read()
