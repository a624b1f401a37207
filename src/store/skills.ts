import type { LessonLine } from '../common/lesson.js';
import type { Database } from './database.js';

/** Why a draft or a revision waits for the person. */
export interface Wait {
  kind: 'offline' | 'risky' | 'unconfirmed' | 'ask' | 'room';
  detail: string;
}

/** What is known of a skill that its file does not say. One that we did not write has a record only when it needs one. */
export interface SkillRecord {
  name: string;
  /** Null when it is for every project. */
  project: string | null;
  job?: string;
  kind?: 'job' | 'lessons';
  /** The SKILL.md as we last wrote it. */
  written?: string;
  /** For a skill written before lines had tags: the lines that state lessons, and the lessons that no one line states. */
  ties?: LessonLine[];
  carries?: string[];
  waits?: Wait[];
  publishedAt?: number;
  staleAt?: number;
  archivedAt?: number;
  restoredAt?: number;
  pinned?: boolean;
  /** We hid it from the model, as opposed to the person. */
  hiddenForRoom?: boolean;
  mergedInto?: string;
  /** It was handed over to a repository, and this is its folder there. */
  promotedTo?: string;
  rejected?: { at: number; reason?: string };
}

export function hasRisk(waits: Wait[] = []): boolean {
  return waits.some(({ kind }) => kind === 'risky');
}

/** These skills, and all that were merged into them. */
export function withMerged(records: SkillRecord[], names: Iterable<string>): Set<string> {
  const family = new Set(names);
  for (const member of family) for (const { name, mergedInto } of records) if (mergedInto === member) family.add(name);
  return family;
}

export function listRecords(db: Database, library: string): SkillRecord[] {
  return db
    .all<{ data: string }>('SELECT data FROM skills WHERE library = ? ORDER BY name', library)
    .map(({ data }) => JSON.parse(data));
}

export function getRecord(db: Database, library: string, name: string): SkillRecord | undefined {
  const row = db.get<{ data: string }>('SELECT data FROM skills WHERE library = ? AND name = ?', library, name);
  return row && JSON.parse(row.data);
}

/** For the journal alone. */
export function setRecord(db: Database, library: string, name: string, record: SkillRecord | undefined): void {
  if (record) db.run('INSERT OR REPLACE INTO skills VALUES (?, ?, ?)', library, name, JSON.stringify(record));
  else db.run('DELETE FROM skills WHERE library = ? AND name = ?', library, name);
}
