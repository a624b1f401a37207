-- What the plugin's hooks gave the agent, taken from the notes that they leave.
CREATE TABLE deliveries (
  library TEXT NOT NULL,
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  via TEXT NOT NULL,
  skill TEXT NOT NULL,
  lesson TEXT NOT NULL,
  PRIMARY KEY (conversation, library, via, skill, lesson)
) WITHOUT ROWID;
