CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO facts VALUES ('database-id', json_quote(lower(hex(randomblob(8)))));

CREATE TABLE conversations (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  agent TEXT NOT NULL,
  format TEXT NOT NULL,
  folder TEXT NOT NULL,
  headless INTEGER NOT NULL,
  rendered INTEGER NOT NULL,
  -- Set for a rendering that has no id: `dated` if it says when it was held, else `undated`.
  anonymous TEXT,
  -- 0 while only its subagents' files have been read.
  has_main INTEGER NOT NULL,
  shares_history INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER NOT NULL DEFAULT 0,
  ended_at INTEGER NOT NULL DEFAULT 0,
  -- Its events up to this time have been through pruning, so reading them again stores nothing.
  pruned_until INTEGER NOT NULL DEFAULT 0,
  -- Grows whenever its events change, which tells the miner what to count again.
  revision INTEGER NOT NULL DEFAULT 0
);

-- The log files a conversation was read from. `usual` is 0 for one that only --logs ever named.
CREATE TABLE sources (
  path TEXT NOT NULL,
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  usual INTEGER NOT NULL,
  PRIMARY KEY (conversation, path)
) WITHOUT ROWID;

-- Renderings with no id whose content showed them to be another form of a stored conversation.
CREATE TABLE twins (
  id TEXT PRIMARY KEY,
  format TEXT NOT NULL,
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE
) WITHOUT ROWID;

-- Redacted events, from which episodes and uses are made. `copied` marks history that a fork repeats.
CREATE TABLE events (
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  position INTEGER NOT NULL,
  copied INTEGER NOT NULL DEFAULT 0,
  -- Its episode was pruned. It stays for a use or a day worked, and belongs to no episode.
  pruned INTEGER NOT NULL DEFAULT 0,
  data TEXT NOT NULL,
  UNIQUE (id, conversation)
);
CREATE INDEX events_by_conversation ON events (conversation, kind);

-- Folder → project, revised as more is read. `git` is what its repository showed while it still existed.
CREATE TABLE folders (
  path TEXT PRIMARY KEY,
  project TEXT NOT NULL,
  git TEXT,
  -- What its pruned events showed of the project that it belongs to.
  clues TEXT
) WITHOUT ROWID;

-- Digests of the conversations, folders and events that were erased, so that reading again does not bring them back.
CREATE TABLE forgotten (digest TEXT PRIMARY KEY) WITHOUT ROWID;
