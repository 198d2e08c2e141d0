"""The device scripts against the kernel's own drivers, in a guest. Each test boots one."""

import os
import shutil

import pytest
from support.devices import DEVICES, line_of
from support.guest import IN_GUEST, by_id, guest_script, vm_flags
from support.project import ASSAY

DRIVERS = ["ata_piix", "sr_mod", "sd_mod", "sg", "evdev", "uinput", "loop", "ext4"]
DRIVERS += ["scsi_debug dev_size_mb=8 num_parts=1 delay=0"]
KEYBOARD = "/dev/input/event0"
MEDIUM_ERROR = "/sys/bus/pseudo/drivers/scsi_debug/opts"


class Lab:
    """Its guest has the disks /dev/vda and /dev/sda, the CD drive /dev/sr0, and a PS/2 keyboard.
    Its suites run in turn, and only in the guest."""

    def __init__(self, project):
        self.project, self.count = project, 0
        project.write("disc.iso", os.urandom(2 << 20))

    def suite(self, name, setup="true", teardown="true", **answers):
        self.project.suite(
            f"tests = '{name}'\nserial = true\nvm.load = {DRIVERS}\nvm.disks = '8M'\n"
            "vm.qemu-args = ['-drive', 'file=disc.iso,format=raw,media=cdrom']\n"
            "vm.kernel-args = 'scsi_mod.scan=sync'\n"
            f"setup = '''{IN_GUEST} && {{ {setup}; }}'''\nteardown = '''{IN_GUEST} && {teardown}'''\n"
            + "".join(f"set.{key} = '{value}'\n" for key, value in answers.items()),
            name,
        )

    def folder(self):
        self.count += 1
        return f"{self.count:02}"

    def scripts(self, pattern, **settings):
        """Returns the folder with the copies."""
        name = self.folder()
        shutil.copytree(DEVICES / pattern.partition("/")[0], self.project / name)
        for path in (self.project / name).glob("*.SCR"):
            if not path.match(pattern.partition("/")[2] or "*"):
                path.unlink()
        self.suite(name, **settings)
        return name

    def play(self, grammar, statements, **settings):
        name = self.folder()
        lines = [f"@NEWALIAS d {grammar}.GRA", "d SET EV_STATUS=OK", *statements]
        self.project.write(f"{name}/T.SCR", "\n".join(lines) + "\n")
        self.suite(name, **settings)

    def run(self, *writable):
        flags = [word for path in writable for word in ("--allow-write", path)]
        return self.project.run(*vm_flags(), "--in-order", *flags)


@pytest.fixture
def lab(project):
    return Lab(project)


def test_the_scripts_pass(lab):
    folders = {
        lab.scripts("dasd", DISK="/dev/vda"): 3,
        lab.scripts("scsi", SCSI="/dev/sg1"): 3,
        lab.scripts("scsi", SCSI="/dev/sda"): 3,
        lab.scripts("cdrom", CDROM="/dev/sr0"): 3,
        lab.scripts("keyboard", KEYBOARD=KEYBOARD, UINPUT="/dev/uinput"): 4,
    }
    lab.play(
        "DASD", ["d DASD_OPEN DEVICE=/dev/vda", "d GEOMETRY EV_SECTORS=16384 EV_SECTORSIZE=512"]
    )
    run = lab.run("/dev/vda", "/dev/sg1", "/dev/sda", "/dev/sr0", KEYBOARD, "/dev/uinput")
    assert run.code == 0 and "note:" not in run.out, run.out + run.err
    passed = [name[:2] for name, status in run.statuses.items() if status == "pass"]
    assert {name: passed.count(name) for name in folders} == folders


def test_faults_fail_at_the_line_that_meets_them(lab):
    failing = {"setup": f"echo 2 >{MEDIUM_ERROR}", "teardown": f"echo 0 >{MEDIUM_ERROR}"}
    disk = lab.scripts("dasd/READ.SCR", DISK="/dev/sda", **failing)
    scsi = lab.scripts("scsi/READ.SCR", SCSI="/dev/sg1", **failing)
    stamp = lab.scripts("dasd/STAMP*", DISK="/dev/vda", STAMP=5, STAMPED=5)
    spoil = "dd if=/dev/zero of=/dev/vda bs=512 seek=700 count=1 oflag=direct"
    spoilt = lab.scripts("dasd/STAMPED.SCR", DISK="/dev/vda", STAMPED=5, setup=spoil)
    run = lab.run("/dev/vda")
    tests = by_id(run)

    def place(script, text):
        return line_of(script, text).partition("/")[2]

    for folder, kind, status in ((disk, "dasd", "ENODATA"), (scsi, "scsi", "MEDIUM_ERROR")):
        words = f"{place(f'{kind}/READ.SCR', '$(NEXT)')}: STATUS: expected OK, actual {status}"
        assert words in tests[f"{folder}/READ.SCR"]["message"]
    assert "MEDIUM_ERROR, sense 3/1100, at 4660" in run.out
    assert tests[f"{stamp}/STAMPED.SCR"]["status"] == "pass"
    assert place("dasd/STAMPED.SCR", "d VERIFY") in tests[f"{spoilt}/STAMPED.SCR"]["message"]
    assert "/dev/vda: sector 700, byte 0" in run.out


def test_the_guards_hold(lab):
    project, busy = lab.project, "d SET WRITE=1 EV_STATUS=EBUSY"
    url, session = "iscsi://127.0.0.1/target/1", "/sys/class/iscsi_session/session1"
    lab.play(
        "DASD",
        [busy] + [f"d DASD_OPEN DEVICE={each}" for each in ("/dev/sda", "/dev/sda1", "image")],
        setup="busybox mke2fs /dev/sda1 && mount -t ext4 /dev/sda1 /mnt && truncate -s 1M image && "
        "losetup /dev/loop0 image",
    )
    lab.play(
        "SCSI",
        [busy, "d SCSI_OPEN DEVICE=/dev/sda", "d SCSI_OPEN DEVICE=/dev/sg1"]
        + ["d SCSI_OPEN DEVICE=/dev/sda1 EV_STATUS=ENOTTY"],
    )
    lab.play(
        "PCMCIA",
        [busy, "d EJECT_CARD DEVICE=socket SECONDS=1"],
        setup="mkdir -p socket/device/ata/block/sda && touch socket/card_insert socket/card_eject",
    )
    lab.play(
        "SCSI",
        [f"d SCSI_OPEN DEVICE={url} WRITE=1 EV_STATUS=EBUSY"],
        setup=f"mount -t tmpfs none /sys/class && mkdir -p {session} && "
        f"echo target >{session}/targetname",
        teardown="umount /sys/class",
    )
    lab.play(
        "KEYBOARD",
        [f"d KBD_OPEN DEVICE={KEYBOARD} WRITE=1", "d GRAB", "d PRESS KEY=x", "d RELEASE"]
        + ['d READ_KEY SECONDS=5 EV_EVENT="KEY_X down"', "d PRESS KEY=nonsense EV_STATUS=EINVAL"]
        + ["d KBD_OPEN EV_STATUS=EBUSY", "d KBD_OPEN WRITE=0 EV_STATUS=OK"]
        + ["d PRESS KEY=x EV_STATUS=EPERM", "d GRAB", "d SET_LED LED=CAPSL LIGHT=1"]
        + ["d SET_REPEAT DELAY=1 PERIOD=1", "d KBD_CREATE DEVICE=/dev/uinput"],
    )
    lab.play("SCSI", ["d SCSI_OPEN DEVICE=/dev/vda EV_STATUS=ENOTTY"])
    lab.play(
        "CDROM",
        [
            "d CDROM_OPEN DEVICE=/dev/vda EV_STATUS=ENOTTY",
            "d CDROM_OPEN DEVICE=/dev/sr0 EV_STATUS=OK",
        ]
        + ["d EJECT_MEDIA EV_STATUS=EPERM", "d READ_MSF MSF=70:00:00 BUFFER=b EV_STATUS=EIO"]
        + ["d READ_MSF MSF=00:02:75 EV_STATUS=EINVAL"],
    )
    name = lab.folder()
    guest_script(
        project,
        f"{name}/user.t",
        "cd /dev/shm; setpriv --reuid 7 --regid 7 --clear-groups --inh-caps +dac_read_search "
        f"--ambient-caps +dac_read_search {ASSAY} --set DISK=/dev/vda --allow-write /dev/vda "
        f"{DEVICES}/dasd/WRITE.SCR >out\ngrep 'actual EACCES' out && "
        "grep '/dev/vda: cannot open it: Permission denied' out && echo 1..1 && echo ok",
    )
    lab.suite(name)
    run = lab.run("/dev/sda", "/dev/sda1", "/dev/sg1", "image", "socket", url, KEYBOARD)
    assert list(run.statuses.values()) == ["pass"] * 8, run.out + run.err
