-- Uses that no skill or command event shows, such as a lesson being followed.
CREATE TABLE uses (
  library TEXT NOT NULL,
  skill TEXT NOT NULL,
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  via TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (library, skill, conversation, via)
) WITHOUT ROWID;

-- What stops a skill's idle clock: `unseen` is a JSON list of the spans in which the model could not see it.
CREATE TABLE clocks (
  library TEXT NOT NULL,
  skill TEXT NOT NULL,
  first_met INTEGER NOT NULL,
  unseen TEXT NOT NULL,
  PRIMARY KEY (library, skill)
) WITHOUT ROWID;
