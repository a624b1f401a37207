import type { CommandEvent } from '../common/events.js';
import { queryJson } from './conversations.js';
import type { Database } from './database.js';
import type { SkillRecord } from './skills.js';

/** What one conversation showed of one lesson. */
export interface Observation {
  lesson: string;
  /**
   * `failed`: its error was printed. `recovered`: the next step then ran its cure. `worked`: what used to fail worked
   * without the cure. `ran`: its command at `index` worked. `replaced`: that command failed, and `instead` worked in its
   * place. `edited`: a file of its trigger was changed. `skipped`: it
   * was told, and a commit lacked what it needs.
   */
  kind: 'failed' | 'recovered' | 'worked' | 'ran' | 'replaced' | 'edited' | 'skipped';
  at: number;
  index?: number;
  instead?: string;
}

export type Observed = Observation & { conversation: string };

export interface Use {
  skill: string;
  conversation: string;
  at: number;
  /** `tool`, `typed`, `read`, `script`, or the word given to `recordUse`. */
  via: string;
}

/** By conversation. */
export function observedExtents(db: Database, library: string): Map<string, string> {
  const sql = `SELECT json_group_array(json_array(id, extent)) AS json
    FROM observed JOIN conversations ON key = conversation WHERE library = ?`;
  return new Map(queryJson<[string, string]>(db, sql, library));
}

export function saveObservations(
  db: Database,
  library: string,
  { conversation, extent }: { conversation: string; extent: string },
  observations: Observation[],
): void {
  const sql = 'INSERT OR REPLACE INTO observed SELECT ?, key, ?, ? FROM conversations WHERE id = ?';
  db.run(sql, library, extent, JSON.stringify(observations), conversation);
}

/** Oldest first. */
export function listObservations(db: Database, library: string, until: number): Observed[] {
  const sql = `SELECT json_group_array(json_array(id, json(observations))) AS json
    FROM observed JOIN conversations ON key = conversation WHERE library = ?`;
  return queryJson<[string, Observation[]]>(db, sql, library)
    .flatMap(([conversation, own]) => own.flatMap((one) => (one.at <= until ? { ...one, conversation } : [])))
    .sort((a, b) => a.at - b.at);
}

export function commandsWithIds(db: Database, ids: string[]): Pick<CommandEvent, 'command' | 'cwd'>[] {
  const sql = `SELECT json_group_array(json(data)) AS json FROM events
    WHERE id IN (SELECT value FROM json_each(?)) AND kind = 'command'`;
  return queryJson(db, sql, JSON.stringify(ids));
}

/** Each text that a published skill was given here, oldest first. */
export function publishedTexts(db: Database, library: string): { at: number; before?: SkillRecord; text: string }[] {
  return queryJson(
    db,
    `SELECT json_group_array(json(row)) AS json FROM (
       SELECT json_object('at', at, 'before', value -> 'before', 'text', value ->> '$.after.written') AS row
       FROM journal j, json_each(steps)
       WHERE library = ? AND undoes IS NULL AND NOT EXISTS (SELECT 1 FROM journal u WHERE u.undoes = j.id)
         AND value ->> 'do' = 'record' AND value ->> '$.after.publishedAt' AND value ->> '$.after.written' LIKE '%<!--%'
       ORDER BY j.id)`,
    library,
  );
}

/** By skill. One skill is written at a time, so the drafts and reviews since the verdict before belong to a verdict. */
export function writingCosts(db: Database, library: string): Map<string, { calls: number; costUsd: number }> {
  const rows = db.all<{ skill: string; calls: number; costUsd: number }>(
    `SELECT skill, count(*) AS calls, total(cost_usd) AS costUsd
     FROM (SELECT *, lag(at, 1, 0) OVER (ORDER BY id) AS since FROM verdicts WHERE library = ?) v
     JOIN spend s ON s.at > since AND s.at <= v.at AND purpose IN ('draft', 'review')
     WHERE writer != 'offline' AND outcome IN ('written', 'revised') GROUP BY skill`,
    library,
  );
  return new Map(rows.map(({ skill, ...cost }) => [skill, cost]));
}

/** A use that no event shows by itself. It counts once per conversation and `via`, however often it is recorded. */
export function recordUse(db: Database, library: string, { skill, conversation, via, at }: Use): void {
  db.run(
    `INSERT INTO uses SELECT ?, ?, key, ?, ? FROM conversations WHERE id = ?
     ON CONFLICT DO UPDATE SET at = max(at, excluded.at)`,
    library,
    skill,
    via,
    at,
    conversation,
  );
}

export function recordedUses(db: Database, library: string, until: number): Use[] {
  return db.all(
    `SELECT skill, c.id AS conversation, at, via FROM uses u JOIN conversations c ON c.key = u.conversation
     WHERE library = ? AND at <= ?`,
    library,
    until,
  );
}
