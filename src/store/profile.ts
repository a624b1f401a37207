import type { Database } from './database.js';
import { getFact, setFact } from './facts.js';

export type Section =
  'language' | 'length' | 'use' | 'avoid' | 'private' | 'expertise' | 'learning' | 'interests' | 'likes' | 'dislikes';

export type Source = 'hand' | 'conversation' | 'edit' | 'rejection';

export interface Evidence {
  /** A date, as `2026-03-01`. */
  at?: string;
  conversation?: string;
  edited?: string;
  rejected?: string;
  /** The person's own words. */
  quote?: string;
}

export interface Entry {
  section: Section;
  text: string;
  source: Source;
  /** A date, as `2026-03-01`. */
  confirmed: string;
  /** The latest few, oldest first. */
  evidence: Evidence[];
  /** Absent when it holds in every project. */
  project?: string;
  /** For a private name: what is written in its place. */
  standIn?: string;
}

export interface ForgottenEntry extends Entry {
  forgotten: { at: string; why: string };
}

/** Something that the person said or did, as the entry that it would make. */
export interface Preference extends Entry {
  key: string;
  /** The entry that it takes the place of, as the survey was shown it. */
  replaces?: string;
}

/** What the person has changed in a skill since we first wrote it. */
export interface Edit {
  /** `lost`: the terms that went, which are all of them unless the sentence was only reworded. */
  removed: { text: string; lost: string[] }[];
  /** Commands and paths that no longer stand anywhere in it. */
  removedCode: string[];
  added: string[];
  /** The entries that it gives. */
  lessons: Preference[];
}

export type Shaping = Pick<Entry, 'section' | 'text'> & { id: string };

type SkillColumns = { edit: Edit; shaped_by: Shaping[] };

export type StoredEntries = { active: Entry[]; forgotten: ForgottenEntry[] };

const WAITING = 'profile-waiting';

export function storedEntries(db: Database): StoredEntries {
  const all = db
    .all<{ data: string }>('SELECT data FROM profile_entries ORDER BY rowid')
    .map(({ data }): Entry | ForgottenEntry => JSON.parse(data));
  return {
    active: all.filter((entry) => !('forgotten' in entry)),
    forgotten: all.filter((entry) => 'forgotten' in entry),
  };
}

export function replaceEntries(db: Database, entries: Map<string, Entry>): void {
  db.run('DELETE FROM profile_entries');
  for (const [id, entry] of entries) db.run('INSERT INTO profile_entries VALUES (?, ?)', id, JSON.stringify(entry));
}

/** Those that were stated while a profile file was broken. */
export function waitingPreferences(db: Database): Preference[] {
  return getFact(db, WAITING) ?? [];
}

export function setWaitingPreferences(db: Database, preferences: Preference[]): void {
  setFact(db, WAITING, preferences.length > 0 ? preferences : undefined);
}

export function wasObserved(db: Database, key: string): boolean {
  return Boolean(db.get('SELECT 1 FROM profile_observations WHERE key = ?', key));
}

export function noteObserved(db: Database, key: string): void {
  db.run('INSERT OR IGNORE INTO profile_observations VALUES (?)', key);
}

/** By skill name. */
export function ofSkills<Column extends keyof SkillColumns>(
  db: Database,
  library: string,
  column: Column,
): Map<string, SkillColumns[Column]> {
  const rows = db.all<{ skill: string; data: string }>(
    `SELECT skill, ${column} AS data FROM profile_skills WHERE library = ? AND ${column} IS NOT NULL`,
    library,
  );
  return new Map(rows.map(({ skill, data }) => [skill, JSON.parse(data)]));
}

export function setOfSkill<Column extends keyof SkillColumns>(
  db: Database,
  library: string,
  skill: string,
  column: Column,
  value: SkillColumns[Column],
): void {
  db.run(
    `INSERT INTO profile_skills (library, skill, ${column}) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET ${column} = excluded.${column}`,
    library,
    skill,
    JSON.stringify(value),
  );
}

/** In every library. */
export function eraseShaping(db: Database, entryIds: string[]): void {
  db.run(
    `UPDATE profile_skills SET shaped_by = (
       SELECT json_group_array(json(value)) FROM json_each(shaped_by)
       WHERE value ->> 'id' NOT IN (SELECT value FROM json_each(?)))
     WHERE shaped_by IS NOT NULL`,
    JSON.stringify(entryIds),
  );
}

export function eraseOfSkill(db: Database, skill: string): void {
  db.run('DELETE FROM profile_skills WHERE skill = ?', skill);
}
