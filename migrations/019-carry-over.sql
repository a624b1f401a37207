-- `src/store/carry-over.ts` has just made lessons of what these held.
DROP TABLE findings;
DROP TABLE candidates;
DROP TABLE verdict_candidates;
DROP TABLE surveyed_episodes;
DROP TABLE surveyed_sightings;
DELETE FROM facts WHERE key IN ('mining-last-ranked', 'survey-last-asked', 'survey-version');

-- The same for all the changes of one night or curation.
ALTER TABLE journal ADD COLUMN run TEXT;
