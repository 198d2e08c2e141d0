-- Runs on several machines.
ALTER TABLE results ADD COLUMN node TEXT NOT NULL DEFAULT '';
ALTER TABLE plans ADD COLUMN shard BLOB;  -- src/model/wire; NULL for a run that is no shard
