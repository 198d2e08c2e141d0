"""A QEMU guest with Debian's kernel, in which assay itself runs."""

import json
import os
import re
import select
import shutil
import subprocess
from pathlib import Path

from support.devices import DEVICES
from support.needs import need
from support.project import ASSAY, PATIENCE, REPOSITORY, output_of

KERNEL = REPOSITORY / "build/kernel"
DRIVERS = "virtio_pci virtio_blk ata_piix sr_mod sd_mod sg evdev uinput loop crc32c_generic ext4"


def make_initramfs(folder):
    root, prefix = folder / "root", Path(ASSAY).parent.parent

    def add(source, name):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, root / name)

    shutil.copytree(DEVICES, root / "lib/assay/devices")
    programs = ["bin/assay", "libexec/assay/assay-ddtt-host"]
    for name in programs:
        add(prefix / name, name)
    needed = output_of("ldd", *(prefix / name for name in programs), *DEVICES.glob("*.so"))
    for library in set(re.findall(r"\s/(\S+) \(0x", needed)):
        add(f"/{library}", library)
    (modules,) = (KERNEL / "lib/modules").iterdir()
    add(modules / "modules.dep", modules.relative_to(KERNEL) / "modules.dep")
    modprobe = ("/sbin/modprobe", "-d", KERNEL, "-S", modules.name, "--show-depends", "-a")
    for module in set(
        re.findall(r"insmod (\S+)", output_of(*modprobe, *DRIVERS.split(), "scsi_debug"))
    ):
        add(module, Path(module).relative_to(KERNEL))
    add("/bin/busybox", "bin/busybox")
    (root / "bin/sh").symlink_to("busybox")
    add(REPOSITORY / "tests/rigs/guest/init", "init")
    for name in ("dev", "proc", "sys", "tmp", "mnt"):
        (root / name).mkdir()
    subprocess.run(
        "find . | cpio -o -H newc -R 0:0 --quiet >../initramfs", shell=True, cwd=root, check=True
    )


class Guest:
    """It has the disk /dev/vda, the CD drive /dev/sr0, a PS/2 keyboard, and no network."""

    def __init__(self, folder, cores=1):
        need("qemu-system-x86_64", "cpio", "/bin/busybox", "/sbin/modprobe")
        make_initramfs(folder)
        self.disk, disc = folder / "disk.img", folder / "disc.iso"
        self.disk.write_bytes(os.urandom(8 << 20))
        disc.write_bytes(os.urandom(2 << 20))
        (kernel,) = KERNEL.glob("boot/vmlinuz-*")
        self.qemu = subprocess.Popen(
            "qemu-system-x86_64 -nodefaults -display none -serial stdio -no-reboot -m 512".split()
            + ["-smp", str(cores), "-kernel", kernel, "-initrd", folder / "initramfs"]
            + ["-append", "console=ttyS0 loglevel=0 panic=-1 no_timer_check"]
            + ["-drive", f"file={self.disk},format=raw,if=virtio"]
            + ["-drive", f"file={disc},format=raw,media=cdrom"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def boot(self, drivers=True):
        self._answer()
        if drivers:
            self.sh(f"modprobe -a {DRIVERS}")
            self.wait_for("/dev/vda", "/dev/sr0", "/dev/uinput")

    def stop(self):
        self.qemu.kill()
        self.qemu.communicate()

    def _answer(self):
        text = b""
        while not (end := re.search(rb"@@ (\d+)\n", text)):
            assert select.select([self.qemu.stdout], [], [], PATIENCE)[0], text
            more = self.qemu.stdout.read(65536)
            assert more, text
            text += more
        return int(end[1]), text[: end.start()].decode()

    def sh(self, line):
        self.qemu.stdin.write(line.encode() + b"\n")
        code, text = self._answer()
        assert code == 0, text
        return text

    def wait_for(self, *paths):
        self.sh(f"until ls {' '.join(paths)}; do sleep 0.1; done >/dev/null 2>&1")

    def run(self, arguments):
        """The JSON report, and the terminal's."""
        text = self.sh(f"rm -f json; assay run --json json {arguments} 2>&1 | cat; test -e json")
        return json.loads(self.sh("cat json")), text

    def play(self, grammar, statements, flags=""):
        """Runs a script, which must pass."""
        lines = [f"@NEWALIAS d {grammar}.GRA", "d SET EV_STATUS=OK", *statements]
        self.sh("printf '%s\\n' " + " ".join(f"'{line}'" for line in lines) + " >T.SCR")
        report, text = self.run(f"{flags} T.SCR")
        assert report["summary"]["passed"] == 1, text
