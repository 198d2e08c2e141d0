* Makes the alias d for the keyboard that the user named, or skips the script.
@NEWALIAS d KEYBOARD.GRA
d RESPONSE $RESPONSE=KEYBOARD $PROMPT="Which keyboard?"
@UNLESS $COND=KEYBOARD @SKIP "no keyboard is named: pass --set KEYBOARD=/dev/input/eventN"
d SET DEVICE=$(KEYBOARD) EV_STATUS=OK
