* Skips the script unless the user lets it change the DEVICE of the alias d.
d MAY_WRITE
@UNLESS $COND=WRITABLE @SKIP "it changes the device: pass --allow-write $(DEVICE)"
d SET WRITE=1
