"""The device scripts against the kernel's own drivers, in a guest."""

import pytest
from support.devices import by_script, line_of
from support.guest import Guest

SCRIPTS = "/lib/assay/devices"
MEDIUM_ERROR = "/sys/bus/pseudo/drivers/scsi_debug/opts"


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    guest = Guest(tmp_path_factory.mktemp("guest"))
    try:
        guest.boot()
        guest.sh("modprobe scsi_debug dev_size_mb=8 num_parts=1 delay=0")
        guest.wait_for("/dev/sda1", "/dev/sg1")
        guest.keyboard = (
            "/dev/input/"
            + guest.sh("ls /sys/bus/serio/devices/serio0/input/input* | grep ^event").strip()
        )
        yield guest
    finally:
        guest.stop()


def passes(guest, folder, **devices):
    flags = " ".join(f"--set {key}={path} --allow-write {path}" for key, path in devices.items())
    report, text = guest.run(f"{flags} {SCRIPTS}/{folder}")
    assert report["summary"]["failed"] == 0 and "note:" not in text, text
    return report["summary"]["passed"]


def test_the_disk_scripts_pass_on_virtio(guest):
    assert passes(guest, "dasd", DISK="/dev/vda") == 3
    guest.play(
        "DASD", ["d DASD_OPEN DEVICE=/dev/vda", "d GEOMETRY EV_SECTORS=16384 EV_SECTORSIZE=512"]
    )


@pytest.mark.parametrize("node", ["/dev/sg1", "/dev/sda"])
def test_the_scsi_scripts_pass_through_sg_io(guest, node):
    assert passes(guest, "scsi", SCSI=node) == 3


def test_the_cd_scripts_pass(guest):
    assert passes(guest, "cdrom", CDROM="/dev/sr0") == 3


def test_the_keyboard_scripts_pass(guest):
    assert passes(guest, "keyboard", KEYBOARD=guest.keyboard, UINPUT="/dev/uinput") == 4


def test_a_medium_error_fails_at_the_line_that_reads_it(guest):
    guest.sh(f"echo 2 >{MEDIUM_ERROR}")
    report, text = guest.run(
        f"--set SCSI=/dev/sg1 --set DISK=/dev/sda {SCRIPTS}/*i/READ.SCR {SCRIPTS}/*d/READ.SCR"
    )
    guest.sh(f"echo 0 >{MEDIUM_ERROR}")
    assert by_script(report) == {"dasd/READ": "fail", "scsi/READ": "fail"}
    disk, scsi = (test["message"] for test in report["tests"])
    assert line_of("dasd/READ.SCR", "$(NEXT)") + ": STATUS: expected OK, actual ENODATA" in disk
    assert (
        line_of("scsi/READ.SCR", "$(NEXT)") + ": STATUS: expected OK, actual MEDIUM_ERROR" in scsi
    )
    assert "MEDIUM_ERROR, sense 3/1100, at 4660" in text


def test_a_sector_changed_behind_the_driver_s_back_is_found(guest):
    flags = "--set DISK=/dev/vda --set STAMP=5 --set STAMPED=5 --allow-write /dev/vda"
    for script in ("STAMP", "STAMPED"):
        assert guest.run(f"{flags} {SCRIPTS}/dasd/{script}.SCR")[0]["summary"]["passed"] == 1
    with open(guest.disk, "r+b") as image:
        image.seek(700 * 512)
        image.write(bytes(512))
    report, text = guest.run(f"{flags} {SCRIPTS}/dasd/STAMPED.SCR")
    assert line_of("dasd/STAMPED.SCR", "d VERIFY") in report["tests"][0]["message"]
    assert "/dev/vda: sector 700, byte 0" in text


def test_what_is_mounted_or_busy_is_refused_even_with_permission(guest):
    guest.sh("printf 'o\\nn\\np\\n1\\n\\n\\nw\\n' | fdisk /dev/sda; mke2fs /dev/sda1")
    guest.sh("mount -t ext4 /dev/sda1 /mnt && truncate -s 1M image && losetup /dev/loop0 image")
    guest.sh("mkdir -p socket/device/ata/block/sda && touch socket/card_insert socket/card_eject")
    paths = ["/dev/sda", "/dev/sda1", "/dev/sg1", "image", "socket"]
    flags = " ".join(f"--allow-write {path}" for path in paths)
    busy = "d SET WRITE=1 EV_STATUS=EBUSY"
    try:
        guest.play(
            "DASD", [busy] + [f"d DASD_OPEN DEVICE={d}" for d in (*paths[:2], "image")], flags
        )
        guest.play(
            "SCSI",
            [busy, "d SCSI_OPEN DEVICE=/dev/sda", "d SCSI_OPEN DEVICE=/dev/sg1"]
            + ["d SCSI_OPEN DEVICE=/dev/sda1 EV_STATUS=ENOTTY"],
            flags,
        )
        guest.play("PCMCIA", [busy, "d EJECT_CARD DEVICE=socket SECONDS=1"], flags)
    finally:
        guest.sh("umount /mnt; losetup -d /dev/loop0")


def test_a_target_that_the_kernel_has_attached_is_refused(guest):
    url, session = "iscsi://127.0.0.1/target/1", "/sys/class/iscsi_session/session1"
    guest.sh(
        f"mount -t tmpfs none /sys/class && mkdir -p {session} && echo target >{session}/targetname"
    )
    try:
        guest.play(
            "SCSI", [f"d SCSI_OPEN DEVICE={url} WRITE=1 EV_STATUS=EBUSY"], f"--allow-write {url}"
        )
    finally:
        guest.sh("umount /sys/class")


def test_a_grabbed_keyboard_is_refused_and_no_key_is_typed_without_permission(guest):
    guest.play(
        "KEYBOARD",
        [f"d KBD_OPEN DEVICE={guest.keyboard} WRITE=1", "d GRAB", "d PRESS KEY=x", "d RELEASE"]
        + ['d READ_KEY SECONDS=5 EV_EVENT="KEY_X down"', "d PRESS KEY=nonsense EV_STATUS=EINVAL"]
        + ["d KBD_OPEN EV_STATUS=EBUSY", "d KBD_OPEN WRITE=0 EV_STATUS=OK"]
        + ["d PRESS KEY=x EV_STATUS=EPERM", "d GRAB", "d SET_LED LED=CAPSL LIGHT=1"]
        + ["d SET_REPEAT DELAY=1 PERIOD=1", "d KBD_CREATE DEVICE=/dev/uinput"],
        f"--allow-write {guest.keyboard}",
    )


def test_the_wrong_kind_of_device_and_a_failed_ioctl_give_a_status(guest):
    guest.play("SCSI", ["d SCSI_OPEN DEVICE=/dev/vda EV_STATUS=ENOTTY"])
    guest.play(
        "CDROM",
        [
            "d CDROM_OPEN DEVICE=/dev/vda EV_STATUS=ENOTTY",
            "d CDROM_OPEN DEVICE=/dev/sr0 EV_STATUS=OK",
        ]
        + ["d EJECT_MEDIA EV_STATUS=EPERM", "d READ_MSF MSF=70:00:00 BUFFER=b EV_STATUS=EIO"]
        + ["d READ_MSF MSF=00:02:75 EV_STATUS=EINVAL"],
    )


def test_a_user_who_may_not_open_the_device_gets_a_status(guest):
    guest.sh(
        "mkdir -p /etc; echo 'user:x:7:7::/tmp:/bin/sh' >/etc/passwd; chmod 755 /; chmod 777 /tmp"
    )
    run = f"assay run --state-dir theirs --set DISK=/dev/vda {SCRIPTS}/dasd/READ.SCR"
    text = guest.sh(f"! su user -c '{run}'")
    assert "actual EACCES" in text and "/dev/vda: cannot open it: Permission denied" in text
