-- Every text that a writer gave, with what the gates said of it.
CREATE TABLE attempts (
  id INTEGER PRIMARY KEY,
  library TEXT NOT NULL,
  job TEXT NOT NULL,
  project TEXT,
  at INTEGER NOT NULL,
  writer TEXT NOT NULL,
  text TEXT NOT NULL,
  gates TEXT NOT NULL,
  -- Null until the job has been decided.
  verdict INTEGER REFERENCES verdicts ON DELETE CASCADE
);

-- How writing a job ended.
CREATE TABLE verdicts (
  id INTEGER PRIMARY KEY,
  library TEXT NOT NULL,
  job TEXT NOT NULL,
  project TEXT,
  at INTEGER NOT NULL,
  writer TEXT NOT NULL,
  outcome TEXT NOT NULL,
  skill TEXT,
  reason TEXT NOT NULL,
  also_cites TEXT NOT NULL
);

-- The candidates that a verdict is about, as they were then. They are known again by their occurrences, not their ids.
CREATE TABLE verdict_candidates (
  verdict INTEGER NOT NULL REFERENCES verdicts ON DELETE CASCADE,
  position INTEGER NOT NULL,
  candidate TEXT NOT NULL,
  PRIMARY KEY (verdict, position)
) WITHOUT ROWID;

-- `ended_at` stays null when the run was killed.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  library TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  result TEXT,
  error TEXT
);
