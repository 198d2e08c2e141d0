"""SCSI.GRA against tgt, on loopback."""

import os
import socket
import subprocess

import pytest
from support.devices import DEVICES, by_script, line_of, write_script
from support.needs import need
from support.project import free_port, wait_until

need("tgtd", "ISCSI")

TARGET = "iqn.2026-01.invalid.assay:target"


@pytest.fixture
def target(project, tmp_path_factory):
    """The URL of a target with a disk as unit 1, a CD as 2, a disk of 3 TiB as 3, a tape drive
    as 4 and a changer as 5."""
    env = {"TGT_IPC_SOCKET": str(tmp_path_factory.mktemp("tgt") / "socket")}
    port = free_port()
    server = subprocess.Popen(
        ["/usr/sbin/tgtd", "-f", "-C", "77", "--iscsi", f"portal=127.0.0.1:{port}"],
        env=env,
        stderr=subprocess.DEVNULL,
    )

    def admin(words):
        argv = ["/usr/sbin/tgtadm", "-C", "77", "--lld", "iscsi", *words.split()]
        return subprocess.run(argv, env=env, capture_output=True).returncode == 0

    try:
        wait_until(lambda: admin(f"--op new --mode target --tid 1 -T {TARGET}"))
        for unit, kind in ((1, "disk"), (2, "cd"), (3, "disk")):
            image = project.write(f"{unit}.img", os.urandom(4 << 20))
            if unit == 3:
                os.truncate(image, 3 << 40)
            assert admin(f"--op new --mode logicalunit --tid 1 --lun {unit} -Y {kind} -b {image}")
        assert admin("--op new --mode logicalunit --tid 1 --lun 4 -Y tape --bstype ssc")
        slots = project.write("5.img", bytes(1024))
        assert admin(f"--op new --mode logicalunit --tid 1 --lun 5 -Y changer -b {slots}")
        assert admin("--op bind --mode target --tid 1 -I 127.0.0.1")
        project.server = server
        yield f"iscsi://127.0.0.1:{port}/{TARGET}"
    finally:
        server.kill()
        server.wait()


def scripts_on(project, url):
    return project.run("--set", f"SCSI={url}", "--allow-write", url, DEVICES / "scsi")


@pytest.mark.parametrize("unit", [1, 3])
def test_the_scripts_pass_on_a_disk_and_their_writes_reach_it(project, target, unit):
    def last_sector():
        with open(project / f"{unit}.img", "rb") as image:
            image.seek(-512, os.SEEK_END)
            return image.read()

    before = last_sector()
    run = scripts_on(project, f"{target}/{unit}")
    assert set(run.statuses.values()) == {"pass"} and "note" not in run.out, run.out
    assert last_sector() != before


def test_a_cd_is_never_written_and_a_quirk_of_tgt_is_found(project, target):
    """Past the end of a CD, tgt reports a medium error where the standard has an illegal request."""
    run = scripts_on(project, f"{target}/2")
    expected = {"scsi/READ": "fail", "scsi/THREADS": "skip", "scsi/WRITE": "skip"}
    assert by_script(run.report) == expected, run.out
    assert line_of("scsi/READ.SCR", "SECTOR=$(SECTORS)") in run.report["tests"][0]["message"]


def test_sense_data_becomes_keywords(project, target):
    write_script(
        project,
        "SCSI",
        f"d SCSI_OPEN DEVICE={target}/2 WRITE=1\n"
        "d INQUIRY EV_DEVICE_TYPE=5 EV_VENDOR=IET EV_PRODUCT=VIRTUAL-CDROM\n"
        "d COMMAND CDB=1E0000000100\nd COMMAND CDB=1B0000000200 EV_STATUS=ILLEGAL_REQUEST\n"
        "d LAST_SENSE EV_SENSE_KEY=5 EV_ASC=0x53 EV_ASCQ=2\n"
        "d COMMAND CDB=1E0000000000 EV_STATUS=OK\nd COMMAND CDB=1B0000000200\n"
        "d TEST_UNIT_READY EV_STATUS=NOT_READY\nd LAST_SENSE EV_SENSE_KEY=2 EV_ASC=0x3A EV_ASCQ=0\n"
        "d COMMAND CDB=12 EV_STATUS=EINVAL\nd COMMAND CDB=12000000000G",
    )
    run = project.run("--allow-write", f"{target}/2", "T.SCR")
    assert run.verdict == ("pass", None), run.out


def test_no_raw_command_gets_round_the_permission(project, target):
    before = (project / "1.img").read_bytes()
    write_script(
        project,
        "SCSI",
        f"d SCSI_OPEN DEVICE={target}/1\nd ALLOC $BUFFER=b $SIZE=512\n"
        "d COMMAND_OUT CDB=2A000000000000000100 BUFFER=b EV_STATUS=EPERM\n"
        "d COMMAND_IN LENGTH=512\nd COMMAND CDB=040000000000\nd SCSI_OPEN WRITE=1",
    )
    assert project.run("--allow-write", f"{target}/3", "T.SCR").verdict == ("pass", None)
    assert (project / "1.img").read_bytes() == before


COMMANDS = {
    "MODE SENSE": "1A003F00FF00",
    "LOG SENSE": "4D00400000000000FF00",
    "LOG SENSE and save": "4D01400000000000FF00",
    "READ(10)": "28000000000000000000",
    "READ(16)": "88" + "00" * 15,
    "defects or inventory": "37000000000000000000",
    "READ TOC": "4300000000000000FF00",
}


@pytest.mark.parametrize(
    "unit, kind, own",
    [
        (1, 0, ["READ(10)", "READ(16)", "defects or inventory"]),
        (2, 5, ["READ(10)", "READ TOC"]),
        (4, 1, []),
        (5, 8, []),
    ],
)
def test_the_type_of_device_decides_which_commands_are_harmless(project, target, unit, kind, own):
    calls = "".join(
        f'd COMMAND_IN CDB={cdb}\n@LOG "<{name}: $(STATUS)>"\n' for name, cdb in COMMANDS.items()
    )
    write_script(
        project,
        "SCSI",
        f"d SCSI_OPEN DEVICE={target}/{unit}\nd INQUIRY EV_DEVICE_TYPE={kind} ET_VENDOR ET_PRODUCT\n"
        f"d SET ET_STATUS BUFFER=b LENGTH=255\n{calls}",
    )
    run = project.run("-v", "T.SCR")
    assert run.verdict == ("pass", None), run.out
    refused = {name for name in COMMANDS if f"<{name}: EPERM>" in run.out}
    assert set(COMMANDS) - refused == {"MODE SENSE", "LOG SENSE", *own}


def test_a_target_that_is_absent_or_silent_gives_a_status(project, target):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        urls = [f"{target}x/1", f"{target}/9"]
        urls += [f"iscsi://127.0.0.1:{port}/t/1" for port in (free_port(), silent.getsockname()[1])]
        calls = "".join(f"d SCSI_OPEN DEVICE={url} TIMEOUT=1 EV_STATUS=ENOTCONN\n" for url in urls)
        write_script(project, "SCSI", calls + "d SCSI_OPEN DEVICE=iscsi:// EV_STATUS=EINVAL")
        run = project.run("--timeout", "60", "T.SCR")
    assert run.verdict == ("pass", None), run.out


@pytest.mark.parametrize("signal, status", [(9, "EIO"), (19, "ETIMEDOUT")])
def test_a_target_that_dies_or_stalls_gives_a_status(project, target, signal, status):
    project.write(
        "G.GRA", '@IMPORT SCSI.GRA\nKILL $DLL=libc.so.6 $CALL="int RC(int PID, int SIGNAL)"\n'
    )
    write_script(
        project,
        "G",
        f"d SCSI_OPEN DEVICE={target}/1 TIMEOUT=2\nd KILL PID={project.server.pid} SIGNAL={signal}\n"
        f"@PAUSE 0.2\nd TEST_UNIT_READY EV_STATUS={status}\nd TEST_UNIT_READY EV_STATUS=ENOTCONN\n"
        "d SCSI_CLOSE EV_STATUS=OK",
    )
    run = project.run("--timeout", "60", "T.SCR")
    assert run.verdict == ("pass", None), run.out
