-- How many tests `--affected` left out.

ALTER TABLE runs ADD COLUMN unaffected INTEGER NOT NULL DEFAULT -1;  -- negative without that flag
