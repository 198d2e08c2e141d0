-- The runs of the daily tester.

CREATE TABLE dailies (
  id INTEGER PRIMARY KEY,
  started INTEGER NOT NULL,
  revision TEXT NOT NULL,
  passed INTEGER NOT NULL
);
