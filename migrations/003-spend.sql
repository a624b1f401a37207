-- One row for each model call, written before it starts. A call that the API never took up is removed again.
CREATE TABLE spend (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  purpose TEXT NOT NULL,
  model TEXT NOT NULL,
  -- Limited by its own run, not by the night's allowance.
  by_hand INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  -- An estimate, until the call reports its usage.
  tokens INTEGER NOT NULL,
  cost_usd REAL NOT NULL DEFAULT 0
);
CREATE INDEX spend_by_time ON spend (at);
