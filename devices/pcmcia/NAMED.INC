* Makes the alias d for the socket that the user named, or skips the script.
@NEWALIAS d PCMCIA.GRA
d RESPONSE $RESPONSE=SOCKET $PROMPT="Which socket?"
@UNLESS $COND=SOCKET @SKIP "no socket is named: pass --set SOCKET=/sys/class/pcmcia_socket/pcmcia_socketN"
d SET DEVICE=$(SOCKET) EV_STATUS=OK
