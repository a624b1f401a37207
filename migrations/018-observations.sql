-- The conversations that have been looked at for what became of the lessons. `extent` changes when that is due again.
CREATE TABLE observed (
  library TEXT NOT NULL,
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  extent TEXT NOT NULL,
  -- A JSON list of what the conversation showed of each lesson.
  observations TEXT NOT NULL,
  PRIMARY KEY (conversation, library)
);
