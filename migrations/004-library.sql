-- What is known of a skill that its file does not say. Rows change only through the journal.
CREATE TABLE skills (
  library TEXT NOT NULL,
  name TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (library, name)
) WITHOUT ROWID;

-- Every change to a library, written down before it is made. `steps` holds the old and the new bytes.
CREATE TABLE journal (
  id INTEGER PRIMARY KEY,
  library TEXT NOT NULL,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  summary TEXT NOT NULL,
  skills TEXT NOT NULL,
  steps TEXT NOT NULL,
  -- How many steps are known to be made; NULL once all are.
  progress INTEGER DEFAULT 0,
  undoes INTEGER REFERENCES journal ON DELETE CASCADE
);
CREATE INDEX journal_by_undone ON journal (undoes);
CREATE INDEX journal_unfinished ON journal (library) WHERE progress IS NOT NULL;

-- `subject` is what a rejection is remembered against; `id` changes whenever what is proposed does.
CREATE TABLE proposals (
  library TEXT NOT NULL,
  id TEXT NOT NULL,
  subject TEXT NOT NULL,
  at INTEGER NOT NULL,
  state TEXT NOT NULL,
  remark TEXT,
  data TEXT NOT NULL,
  PRIMARY KEY (library, id)
) WITHOUT ROWID;
