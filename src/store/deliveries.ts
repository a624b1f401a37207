import type { Database } from './database.js';
import { getFact, setFact } from './facts.js';

const BROKEN = 'broken-commands ';

/** Something that a hook gave the agent. */
export interface Delivery {
  conversation: string;
  /** `start`: a line at the start. `hint`: a hint after an error. */
  via: 'start' | 'hint';
  skill: string;
  /** The id that its candidate had when the skill was written, or `-` for a line that has none. */
  lesson: string;
}

/** One whose conversation has not been read, or never will be, is left out. */
export function addDeliveries(db: Database, library: string, deliveries: Delivery[]): void {
  if (deliveries.length === 0) return;
  db.run(
    `INSERT OR IGNORE INTO deliveries SELECT ?, c.key, value ->> 'via', value ->> 'skill', value ->> 'lesson'
     FROM json_each(?) CROSS JOIN conversations c ON c.id = value ->> 'conversation'`,
    library,
    JSON.stringify(deliveries),
  );
}

export function listDeliveries(db: Database, library: string): Delivery[] {
  return db.all(
    `SELECT c.id AS conversation, via, skill, lesson FROM deliveries d JOIN conversations c ON c.key = d.conversation
     WHERE library = ?`,
    library,
  );
}

/** Skill → those of its commands that have stopped working. */
export function brokenCommands(db: Database, library: string): Record<string, string[]> {
  return getFact(db, `${BROKEN}${library}`) ?? {};
}

export function setBrokenCommands(db: Database, library: string, broken: Record<string, string[]>): void {
  setFact(db, `${BROKEN}${library}`, Object.keys(broken).length > 0 ? broken : undefined);
}

export function forgetBrokenCommands(db: Database): void {
  db.run('DELETE FROM facts WHERE key LIKE ?', `${BROKEN}%`);
}
