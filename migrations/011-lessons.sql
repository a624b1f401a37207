-- `data` is a lesson without its evidence.
CREATE TABLE lessons (id TEXT PRIMARY KEY, project TEXT, data TEXT NOT NULL);

-- A lesson counts once in an episode.
CREATE TABLE sightings (
  lesson TEXT NOT NULL REFERENCES lessons ON DELETE CASCADE,
  conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  episode TEXT NOT NULL,
  at INTEGER NOT NULL,
  events TEXT NOT NULL,
  quote TEXT,
  PRIMARY KEY (lesson, conversation, episode)
) WITHOUT ROWID;
CREATE INDEX sightings_by_conversation ON sightings (conversation);

-- The lessons that a verdict is about, with the number of conversations that each had then.
CREATE TABLE verdict_lessons (
  verdict INTEGER NOT NULL REFERENCES verdicts ON DELETE CASCADE,
  lesson TEXT NOT NULL,
  conversations INTEGER NOT NULL,
  PRIMARY KEY (verdict, lesson)
) WITHOUT ROWID;

-- How far the model has read a conversation: up to the time `until`. `failures` counts requests that got no answer.
CREATE TABLE surveyed (
  conversation INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
  until INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  at INTEGER NOT NULL
);
