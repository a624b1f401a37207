-- `model` is null for a run with the lexical router.
CREATE TABLE bench_runs (
  id INTEGER PRIMARY KEY,
  skills_folder TEXT NOT NULL,
  cases_folder TEXT NOT NULL,
  model TEXT,
  at INTEGER NOT NULL
);

CREATE TABLE bench_results (
  run INTEGER NOT NULL REFERENCES bench_runs ON DELETE CASCADE,
  case_id TEXT NOT NULL,
  status TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (run, case_id)
) WITHOUT ROWID;

-- The model's answers to cases. `key` is a digest of the model's name and all that it was sent.
CREATE TABLE bench_answers (key TEXT PRIMARY KEY, answer TEXT NOT NULL, used_at INTEGER NOT NULL);

-- What the model made of two look-alike skills. `pair` is a digest of what both say.
CREATE TABLE merge_verdicts (
  library TEXT NOT NULL,
  pair TEXT NOT NULL,
  verdict TEXT NOT NULL,
  PRIMARY KEY (library, pair)
);

-- `key` is a digest of endpoint, model and text; `vector` holds 32-bit floats in base64.
CREATE TABLE embeddings (key TEXT PRIMARY KEY, vector TEXT NOT NULL);
