-- What counting found in a project, kept until its episodes change. Any row can be made again from the events.
CREATE TABLE findings (
  fingerprint TEXT PRIMARY KEY,
  project TEXT NOT NULL,
  data TEXT NOT NULL
);

-- A candidate keeps its id across runs. `scope` is the set of logs that it was last counted in.
CREATE TABLE candidates (
  id TEXT PRIMARY KEY,
  scope TEXT NOT NULL,
  -- Its place in that scope's ranking; null once it no longer comes out.
  rank INTEGER,
  data TEXT NOT NULL
);

-- What the model's survey has named, and the episodes that it has been shown.
CREATE TABLE surveyed_patterns (id INTEGER PRIMARY KEY, project TEXT NOT NULL, data TEXT NOT NULL);
CREATE TABLE surveyed_episodes (id TEXT PRIMARY KEY) WITHOUT ROWID;
