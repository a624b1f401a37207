-- One model call's reading of a conversation. Nothing in `data` quotes the conversation.
CREATE TABLE reviews (
  id INTEGER PRIMARY KEY,
  library TEXT NOT NULL,
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  at INTEGER NOT NULL,
  data TEXT NOT NULL
);

-- What a review found, with the patches that were tried for it.
CREATE TABLE failures (
  id INTEGER PRIMARY KEY,
  review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
  data TEXT NOT NULL
);
