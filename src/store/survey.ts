import type { Database } from './database.js';
import { getFact, setFact } from './facts.js';

/** What became of an episode that was sent. */
export interface Visit {
  id: string;
  conversation: string;
  extent: number;
  /** `miscited`: every citation of it failed a check. `failed`: its request got no usable answer. */
  state: 'done' | 'miscited' | 'failed';
  /** How often in a row it has ended in that state. */
  tries: number;
  at: number;
}

// The store keeps a sighting as JSON and leaves its shape to the survey.
interface Stored {
  pattern: string;
  episode: string;
  conversation: string;
}

const VERSION = 'survey-version';
const KEYS_OF = 'SELECT key FROM conversations WHERE id IN (SELECT value FROM json_each(?1))';

/** Changes whenever the sightings do, other than by the loss of a conversation. */
export function sightingsVersion(db: Database): number {
  return getFact<number>(db, VERSION) ?? 0;
}

/** In the order in which they were made. */
export function listSightings<Sighting extends Stored>(db: Database): Sighting[] {
  const sql = 'SELECT group_concat(data) AS list FROM (SELECT data FROM surveyed_sightings ORDER BY rowid)';
  return JSON.parse(`[${db.get<{ list: string | null }>(sql)?.list ?? ''}]`);
}

/** By episode id. */
export function listVisits(db: Database): Map<string, Visit> {
  const visits = db.all<Visit>(
    `SELECT s.id, c.id AS conversation, extent, state, tries, at
     FROM surveyed_episodes s JOIN conversations c ON c.key = s.conversation ORDER BY at`,
  );
  return new Map(visits.map((visit) => [visit.id, visit]));
}

/** What belongs to a conversation that was erased meanwhile is left out. */
export function saveSurvey(db: Database, visits: Visit[], sightings: Stored[]): void {
  const rows = "FROM json_each(?) JOIN conversations c ON c.id = value ->> 'conversation'";
  db.transaction(() => {
    db.run(
      `INSERT OR REPLACE INTO surveyed_episodes
       SELECT c.key, value ->> 'id', value ->> 'extent', value ->> 'state', value ->> 'tries', value ->> 'at' ${rows}`,
      JSON.stringify(visits),
    );
    if (sightings.length === 0) return;
    db.run(
      `INSERT OR REPLACE INTO surveyed_sightings SELECT c.key, value ->> 'pattern', value ->> 'episode', value ${rows}`,
      JSON.stringify(sightings),
    );
    setFact(db, VERSION, sightingsVersion(db) + 1);
  });
}

/**
 * Erases what the survey keeps of these conversations; call it before they are deleted. A pattern's name may retell
 * any of its sightings, so the whole pattern goes, and its episodes in other conversations are due again.
 */
export function forgetSurveyed(db: Database, conversations: string[]): void {
  const ids = JSON.stringify(conversations);
  const touched = `FROM surveyed_sightings WHERE pattern IN
    (SELECT pattern FROM surveyed_sightings WHERE conversation IN (${KEYS_OF}))`;
  db.transaction(() => {
    db.run(
      `DELETE FROM surveyed_episodes WHERE conversation IN (${KEYS_OF}) OR id IN (SELECT episode ${touched})`,
      ids,
    );
    db.run(`DELETE ${touched}`, ids);
    setFact(db, VERSION, sightingsVersion(db) + 1);
  });
}
