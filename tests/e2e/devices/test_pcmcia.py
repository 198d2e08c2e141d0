"""PCMCIA.GRA on a made-up sysfs tree, with the names and values of the kernel's drivers/pcmcia."""

import threading

import pytest
from support.ddtt_project import FIXTURES
from support.devices import DEVICES, by_script, write_script

SOCKET = "class/pcmcia_socket1"
CIS = (
    b"\x01\x02\x00\xff" + b"\x15\x0d\x04\x01Acme\0Link\0\xff" + b"\x20\x04\x34\x12\x02\x00\xff\x00"
)
CARD = {
    "card_voltage": "3.3V\n",
    "card_vcc": "3.3V\n",
    "card_vpp": "0.0V\n",
    "cis": CIS,
    "card_type": "16-bit\n",
}


def set_card(project, card):
    for name in CARD:
        project.write("new", card[name] if card else "ENODEV").rename(project / SOCKET / name)


@pytest.fixture
def socket(project):
    project.preload(FIXTURES / "empty_socket.c")
    project.write("class/pcmcia_socket0/card_insert", "")
    for name, text in (("card_insert", ""), ("card_eject", ""), ("card_pm_state", "on\n")):
        project.write(f"{SOCKET}/{name}", text)
    set_card(project, CARD)
    return project


def run_scripts(project, *flags, inserted=CARD):
    """Meanwhile a thread acts on requests, as the kernel's does."""
    done = threading.Event()

    def serve():
        while not done.wait(0.005):
            for name, card in (("card_eject", None), ("card_insert", inserted)):
                if project.read(f"{SOCKET}/{name}"):
                    project.write(f"{SOCKET}/{name}", "")
                    set_card(project, card)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        return project.run("--set", f"SOCKET={SOCKET}", *flags, DEVICES / "pcmcia")
    finally:
        done.set()
        thread.join()


def test_the_scripts_pass_and_find_a_card_that_comes_back_changed(socket):
    run = run_scripts(socket, "--allow-write", SOCKET)
    assert set(run.statuses.values()) == {"pass"} and "note" not in run.out, run.out
    run = run_scripts(socket, "--allow-write", SOCKET, inserted={**CARD, "card_voltage": "5.0V\n"})
    assert (
        by_script(run.report)["pcmcia/EJECT"] == "fail" and "expected 3.3V, actual 5.0V" in run.out
    )


def test_an_empty_socket_is_a_skip(socket):
    set_card(socket, None)
    run = run_scripts(socket)
    assert set(run.statuses.values()) == {"skip"} and "there is no card" in run.out


def test_the_cis_is_decoded_and_ejecting_needs_permission(socket):
    write_script(
        socket,
        "PCMCIA",
        f"d COUNT_SOCKETS DEVICE=class EV_SOCKETS=2\nd COUNT_SOCKETS DEVICE={SOCKET}\n"
        'd CARD_ID EV_MANUFACTURER_ID=0x1234 EV_CARD_ID=2 EV_PRODUCT="Acme Link"\n'
        "d READ_CIS BUFFER=b EV_TUPLES=3\nd GET_TUPLE INDEX=2 EV_CODE=0x20\n"
        "d PEEK OFFSET=0 WIDTH=4 EV_VALUE=0x34120200\nd EJECT_CARD SECONDS=1 EV_STATUS=EPERM",
    )
    run = socket.run("T.SCR")
    assert run.verdict == ("pass", None) and socket.read(f"{SOCKET}/card_eject") == "", run.out
    set_card(socket, {**CARD, "cis": CIS[:10]})
    assert "its CIS ends within a tuple" in socket.run("T.SCR").out
