import type { Database } from './database.js';

/** Small single values that need no table of their own, kept as JSON. */
export function getFact<Value>(db: Database, key: string): Value | undefined {
  const row = db.get<{ value: string }>('SELECT value FROM facts WHERE key = ?', key);
  return row && JSON.parse(row.value);
}

export function setFact(db: Database, key: string, value: unknown): void {
  if (value === undefined) db.run('DELETE FROM facts WHERE key = ?', key);
  else db.run('INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)', key, JSON.stringify(value));
}

/** Since when a library has had the hooks and built-in skills. One that was only ever curated has neither. */
export function pluginSince(db: Database, library: string): number | undefined {
  return getFact(db, `plugin-since ${library}`);
}

export function setPluginSince(db: Database, library: string, at: number | undefined): void {
  setFact(db, `plugin-since ${library}`, at);
}
