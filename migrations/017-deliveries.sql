-- A delivery is named after its trigger, and says when it was made.
UPDATE deliveries SET via = 'output' WHERE via = 'hint';
ALTER TABLE deliveries ADD COLUMN at INTEGER;
-- A lesson's hold now says that its command is broken.
DELETE FROM facts WHERE key LIKE 'broken-commands %';
