-- Runs and their results. Numbers for states, statuses and causes are those of src/model.

CREATE TABLE runs (
  id INTEGER PRIMARY KEY,  -- also the name of its folder of outputs
  started INTEGER NOT NULL,
  seconds REAL NOT NULL DEFAULT 0,
  revision TEXT NOT NULL DEFAULT '',
  edited INTEGER NOT NULL DEFAULT 0,
  command TEXT NOT NULL,
  state INTEGER NOT NULL DEFAULT 0
);

-- Written before the first result, so that a run that is killed still names what it left undone.
CREATE TABLE plans (
  run INTEGER PRIMARY KEY,
  tests TEXT NOT NULL  -- a JSON array of their ids, in order
);

-- Each row sums up a test's past, so that starting a run reads no results.
CREATE TABLE tests (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  variant TEXT NOT NULL,
  last_run INTEGER NOT NULL,
  status INTEGER NOT NULL DEFAULT 0,
  failing_since INTEGER NOT NULL DEFAULT 0,
  seconds REAL NOT NULL DEFAULT 0,
  good_revision TEXT NOT NULL DEFAULT '',
  identity BLOB NOT NULL,  -- src/model/wire
  UNIQUE (name, variant)
);

-- There is no index by test: every run would rewrite a page of it for each test. A test's history
-- is looked up run by run.
CREATE TABLE results (
  run INTEGER NOT NULL,
  test INTEGER NOT NULL,
  status INTEGER NOT NULL,
  started REAL NOT NULL,
  seconds REAL NOT NULL,
  checks INTEGER NOT NULL,
  detail BLOB,  -- src/model/wire; NULL if the other columns say it all
  PRIMARY KEY (run, test)
) WITHOUT ROWID;
