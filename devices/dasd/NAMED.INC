* Makes the alias d for the disk that the user named, or skips the script.
@NEWALIAS d DASD.GRA
d RESPONSE $RESPONSE=DISK $PROMPT="Which disk?"
@UNLESS $COND=DISK @SKIP "no disk is named: pass --set DISK=PATH"
d SET DEVICE=$(DISK) EV_STATUS=OK
