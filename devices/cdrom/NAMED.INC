* Makes the alias d for the CD drive that the user named, or skips the script.
@NEWALIAS d CDROM.GRA
d RESPONSE $RESPONSE=CDROM $PROMPT="Which CD drive?"
@UNLESS $COND=CDROM @SKIP "no CD drive is named: pass --set CDROM=PATH"
d SET DEVICE=$(CDROM) EV_STATUS=OK
