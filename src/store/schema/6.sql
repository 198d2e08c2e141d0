-- What tests cost. Records may also hold stacks, which an earlier assay could not read.

ALTER TABLE results ADD COLUMN cpu_seconds REAL NOT NULL DEFAULT -1;  -- negative if unknown
ALTER TABLE results ADD COLUMN peak_kib INTEGER NOT NULL DEFAULT 0;  -- 0 if unknown
ALTER TABLE results ADD COLUMN peak_is_bound INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tests ADD COLUMN usual_kib INTEGER NOT NULL DEFAULT 0;
