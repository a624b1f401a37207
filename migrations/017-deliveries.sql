-- A delivery is named after its trigger, and says when it was made.
UPDATE deliveries SET via = 'output' WHERE via = 'hint';
ALTER TABLE deliveries ADD COLUMN at INTEGER;
