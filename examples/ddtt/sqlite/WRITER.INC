* One writer. The alias db has its WRITER and ROWS.
db OPEN URI=file:/visits?vfs=memdb EV_RC=0
db PATIENCE MS=60000
db EXEC SQL="CREATE TABLE IF NOT EXISTS visits (writer TEXT NOT NULL)"

@LOOP db ROWS
  db EXEC SQL="INSERT INTO visits VALUES ('$(WRITER)')"
@ENDLOOP

* 100 is SQLITE_ROW.
db PREPARE SQL="SELECT count(*) FROM visits WHERE writer = '$(WRITER)'"
db STEP EV_STEP_RC=100
db INTEGER COLUMN=0 EV_VALUE=$(ROWS)
db FINALIZE

* 19 is SQLITE_CONSTRAINT.
db EXEC SQL="INSERT INTO visits VALUES (NULL)" EV_RC=19
db ERRMSG EV_MESSAGE="NOT NULL constraint failed: visits.writer"
db CLOSE EV_RC=0
