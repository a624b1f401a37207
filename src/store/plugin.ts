import type { Database } from './database.js';
import { getFact, setFact } from './facts.js';

/** Since when a library has had the hooks and built-in skills. One that was only ever curated has neither. */
export function pluginSince(db: Database, library: string): number | undefined {
  return getFact(db, `plugin-since ${library}`);
}

export function setPluginSince(db: Database, library: string, at: number | undefined): void {
  setFact(db, `plugin-since ${library}`, at);
}
