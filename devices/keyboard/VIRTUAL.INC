* Makes the alias d, with a virtual keyboard of its own, or skips the script.
@NEWALIAS d KEYBOARD.GRA
d RESPONSE $RESPONSE=UINPUT $PROMPT="Where is uinput?"
@UNLESS $COND=UINPUT @SKIP "uinput is not named: pass --set UINPUT=/dev/uinput"
d SET DEVICE=$(UINPUT) EV_STATUS=OK SECONDS=5
@IMPORT device/WRITABLE.INC
d KBD_CREATE
@UNLESS $COND=KBDHANDLE @SKIP "no keyboard was made"
