"""A made-up USB tree, through umockdev."""


def usb_tty(number, vendor, product, interface):
    """In the form that umockdev reads."""
    device = f"/devices/usb1/1-{number}"
    return (
        f"P: {device}/1-{number}:1.{interface}/tty/ttyUSB{number}\nN: ttyUSB{number}\n"
        f"E: SUBSYSTEM=tty\nE: DEVNAME=/dev/ttyUSB{number}\n\n"
        f"P: {device}/1-{number}:1.{interface}\nE: SUBSYSTEM=usb\nE: DEVTYPE=usb_interface\n"
        f"A: bInterfaceNumber=0{interface}\n\n"
        f"P: {device}\nE: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\n"
        f"A: idVendor={vendor}\nA: idProduct={product}\nA: serial=S{number}\n\n"
    )


def under_usb(project, rack, devices):
    """The words before a command that is to see just these devices, each with a real board behind it.
    `devices` go by their ttyUSB number."""
    project.write("usb.umockdev", "".join(usb_tty(n, *device) for n, device in devices.items()))
    links = "".join(f"ln -sf {rack.plug()} $UMOCKDEV_DIR/dev/ttyUSB{n}; " for n in devices)
    return ["umockdev-run", "-d", "usb.umockdev", "--", "sh", "-c", links + 'exec "$@"', "sh"]
