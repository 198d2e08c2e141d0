* Makes the alias d for the SCSI device that the user named, or skips the script.
@NEWALIAS d SCSI.GRA
d RESPONSE $RESPONSE=SCSI $PROMPT="Which SCSI device?"
@UNLESS $COND=SCSI @SKIP "no SCSI device is named: pass --set SCSI=PATH or an iscsi:// URL"
d SET DEVICE=$(SCSI) EV_STATUS=OK
