-- For a stale skill: when the person was first told that it would be archived, and the earliest time at which it can be.
ALTER TABLE clocks ADD COLUMN warned_at INTEGER;
ALTER TABLE clocks ADD COLUMN archive_at INTEGER;
