"""The device grammars on image files, their guards, and what the language has for them."""

import fcntl
import os

import pytest
from support.devices import DEVICES, by_script, line_of, write_script
from support.needs import need

MIB = 1 << 20


@pytest.fixture
def image(project):
    return project.write("a dïsk.img", os.urandom(2 * MIB))


def on_disk(project, *flags, script=""):
    return project.run("--set", "DISK=a dïsk.img", *flags, DEVICES / "dasd" / script)


def test_without_a_device_every_script_is_skipped_with_the_reason(project):
    run = project.run(DEVICES)
    assert set(run.statuses.values()) == {"skip"} and len(run.statuses) == 18
    assert all("pass --set " in test["message"] for test in run.report["tests"])
    checked = project.assay("ddtt", "check", DEVICES, *DEVICES.glob("*.GRA"))
    assert checked.code == 0, checked.err


def test_nothing_is_written_without_permission_for_that_very_device(project, image):
    before = image.read_bytes()
    project.write("other.img", "")
    run = on_disk(project, "--set", "STAMP=1", "--allow-write", "other.img")
    assert [name for name, status in by_script(run.report).items() if status != "skip"] == [
        "dasd/READ"
    ]
    assert run.code == 0 and "pass --allow-write a dïsk.img" in run.out
    write_script(
        project,
        "DASD",
        'd DASD_OPEN DEVICE="a dïsk.img" WRITE=1 WRITABLE=1 EV_STATUS=EPERM\nd LAST_ERROR EV_ERRNO=1\n'
        "d DASD_OPEN WRITE=0 EV_STATUS=OK\nd PATTERN BUFFER=b SECTOR=0 COUNT=1 SECTORSIZE=512 SEED=1\n"
        "d WRITE_SECTORS WRITE=1 EV_STATUS=EPERM",
    )
    assert project.run("T.SCR").verdict == ("pass", None)
    assert image.read_bytes() == before
    project.suite('tests = ["T.SCR"]\nallow-write = ["a dïsk.img"]')
    assert project.run().code == 2


def test_the_disk_scripts_pass_on_an_image_and_write_only_where_they_say(project, image):
    before = image.read_bytes()
    (project / "link").symlink_to(image)
    run = on_disk(project, "--allow-write", "link")
    assert run.report["summary"]["passed"] == 3 and run.code == 0 and "note" not in run.out, run.out
    after = image.read_bytes()
    assert len(after) == len(before) and after[1536 * 512 : -512] == before[1536 * 512 : -512]
    assert after[:512] != before[:512] and after[-512:] != before[-512:]


@pytest.mark.parametrize("damage", ["one bit", "two sectors swapped"])
def test_a_changed_sector_fails_at_the_line_that_verifies_it(project, image, damage):
    assert (
        on_disk(project, "--set", "STAMP=7", "--allow-write", image, script="STAMP.SCR").code == 0
    )
    check = ("--set", "STAMPED=7")
    assert on_disk(project, *check, script="STAMPED.SCR").verdict == ("pass", None)
    data = bytearray(image.read_bytes())
    at = 1000 * 512
    if damage == "one bit":
        data[at + 17] ^= 1
    else:
        data[at : at + 1024] = data[at + 512 : at + 1024] + data[at : at + 512]
    image.write_bytes(data)
    run = on_disk(project, *check, script="STAMPED.SCR")
    assert run.verdict == ("fail", "check")
    assert line_of("dasd/STAMPED.SCR", "d VERIFY") in run.only["message"]
    assert "a dïsk.img: sector 1000, byte " in run.out


@pytest.mark.parametrize("lock", [fcntl.flock, fcntl.lockf])
def test_an_image_that_another_program_has_locked_is_refused(project, image, lock):
    before = image.read_bytes()
    with open(image, "rb") as held:
        lock(held, fcntl.LOCK_SH)
        run = on_disk(project, "--allow-write", image, script="WRITE.SCR")
    assert run.verdict == ("fail", "check") and "actual EBUSY" in run.out
    assert image.read_bytes() == before


def test_a_failed_read_leaves_no_older_data_to_verify(project, image):
    write_script(
        project,
        "DASD",
        'd DASD_OPEN DEVICE="a dïsk.img"\nd PATTERN BUFFER=b SECTOR=9999 COUNT=1 SECTORSIZE=512 SEED=1\n'
        "d READ_SECTORS EV_STATUS=SHORT\nd VERIFY EV_STATUS=EINVAL\n"
        "d PATTERN EV_STATUS=OK\nd READ_SECTORS SECTOR=-1 EV_STATUS=EINVAL\nd VERIFY SECTOR=9999\n"
        "d READ_SECTORS SECTOR=-1\nd READ_SECTORS SECTOR=0 COUNT=0xFFFFFFFFFF",
    )
    assert project.run("T.SCR").verdict == ("pass", None)


@pytest.mark.parametrize(
    "grammar, call, wrong_kind",
    [
        ("DASD", "DASD_OPEN", "ENOTBLK"),
        ("SCSI", "SCSI_OPEN", "ENOTTY"),
        ("CDROM", "CDROM_OPEN", "ENOTTY"),
        ("KEYBOARD", "KBD_OPEN", "ENOTTY"),
        ("PCMCIA", "SOCKET_STATUS ET_PRESENT", "ENOTTY"),
    ],
)
def test_a_missing_or_wrong_device_gives_a_status_and_is_named(project, grammar, call, wrong_kind):
    need(grammar)
    os.mkfifo(project / "pipe")
    write_script(
        project,
        grammar,
        f"d {call} DEVICE=pipe EV_STATUS={wrong_kind}\nd {call} DEVICE=.\n"
        f"d {call} DEVICE=gone EV_STATUS=ENOENT\nd LAST_ERROR EV_ERRNO=2\nd {call} EV_STATUS=OK",
    )
    run = project.run("T.SCR")
    assert run.only["checks"]["failed"] == 1 and "T.SCR:7: STATUS" in run.only["message"]
    assert run.out.count("/gone: cannot open it: No such file") == 1


@pytest.mark.parametrize(
    "body, status",
    [
        ('@SKIP "no way"\nd COMPARE $BUFFER1=a $BUFFER2=b', "skip"),
        ('d COMPARE $BUFFER1=a $BUFFER2=b\n@SKIP "no way"', "fail"),
        ('@SKIP "no way"\n@THREAD b.log\n@NEWALIAS d GLOBAL.GRA\n@PAUSE 0.1\nd OUT $KWD=X', "fail"),
        ('@UNLESS $COND=X @SKIP "no way"', "skip"),
        ('d SET X=0x0\n@UNLESS $COND=X @SKIP "no way"', "skip"),
        ('d SET X=""\n@unless $COND=X @skip "no way"', "skip"),
        ('d SET X=/some/path\n@UNLESS $COND=X @SKIP "no way"', "pass"),
    ],
)
def test_a_script_can_skip_itself_but_never_hides_a_failure(project, body, status):
    project.write("T.SCR", f"@NEWALIAS d GLOBAL.GRA\n{body}\n")
    test = project.run().only
    assert test["status"] == status and (status != "skip" or test["message"] == "no way")
