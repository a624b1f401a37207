-- The entries of voice.yaml and profile.yaml as they were last read, and those that were forgotten.
CREATE TABLE profile_entries (id TEXT PRIMARY KEY, data TEXT NOT NULL);

-- What has been learned from, so that nothing counts twice and a forgotten entry needs new evidence to return.
CREATE TABLE profile_observations (key TEXT PRIMARY KEY) WITHOUT ROWID;

-- `edit`: what the person changed in a skill. `shaped_by`: the entries that its writer went by.
CREATE TABLE profile_skills (
  library TEXT NOT NULL,
  skill TEXT NOT NULL,
  edit TEXT,
  shaped_by TEXT,
  PRIMARY KEY (library, skill)
) WITHOUT ROWID;
