-- The revision at which a conversation's events were last added to its folder's clues.
ALTER TABLE conversations ADD COLUMN clues_revision INTEGER NOT NULL DEFAULT -1;
-- The folder stays known with no conversation, since a lesson is filed under its project.
ALTER TABLE folders ADD COLUMN kept INTEGER NOT NULL DEFAULT 0;
CREATE INDEX conversations_by_folder ON conversations (folder, started_at);
INSERT OR REPLACE INTO facts VALUES ('reading-unsettled', 'true');

-- When a conversation first reached into an excluded folder. None of the agent's words are kept from then on.
CREATE TABLE muted (session_digest TEXT PRIMARY KEY, since INTEGER NOT NULL) WITHOUT ROWID;
