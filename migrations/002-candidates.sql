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

-- The episodes that the model's survey has been sent. `extent` is how far one had got; it is due again if it grows.
CREATE TABLE surveyed_episodes (
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  id TEXT NOT NULL,
  extent INTEGER NOT NULL,
  state TEXT NOT NULL,
  tries INTEGER NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (conversation, id)
) WITHOUT ROWID;

-- The citations that passed the checks. A pattern is nothing but its sightings, so it goes when they do.
CREATE TABLE surveyed_sightings (
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  pattern TEXT NOT NULL,
  episode TEXT NOT NULL,
  data TEXT NOT NULL,
  UNIQUE (conversation, pattern, episode)
);
