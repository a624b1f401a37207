import { LISTED, queryJson } from './conversations.js';
import type { Database } from './database.js';
import { eraseEvents } from './event-writing.js';
import { resetClues } from './folders.js';

const THEIR_KEYS = `(SELECT key FROM conversations WHERE id IN ${LISTED})`;
const ADDS_LESSONS = `data ->> '$.action.do' = 'add-lessons'`;

export function countForgotten(db: Database): number {
  return db.get<{ count: number }>('SELECT count(*) AS count FROM forgotten')?.count ?? 0;
}

export function forgottenDigests(db: Database): Set<string> {
  return new Set(queryJson(db, 'SELECT json_group_array(digest) AS json FROM forgotten'));
}

export function addForgotten(db: Database, digests: string[]): void {
  db.run(`INSERT OR IGNORE INTO forgotten SELECT * FROM ${LISTED}`, JSON.stringify(digests));
}

/** False when none of them was there. */
export function removeForgotten(db: Database, digests: string[]): boolean {
  return db.run(`DELETE FROM forgotten WHERE digest IN ${LISTED}`, JSON.stringify(digests)).changes > 0;
}

/** The ids that these conversations' other forms were given. */
export function twinIds(db: Database, conversations: string[]): string[] {
  const sql = `SELECT json_group_array(id) AS json FROM twins WHERE conversation IN ${THEIR_KEYS}`;
  return queryJson(db, sql, JSON.stringify(conversations));
}

/** Without the history that one of them copied, as a fork, from a conversation that stays. */
export function ownEventIds(db: Database, conversations: string[]): string[] {
  const sql = `SELECT json_group_array(id) AS json FROM events WHERE conversation IN ${THEIR_KEYS} AND NOT copied`;
  return queryJson(db, sql, JSON.stringify(conversations));
}

export function markUnsurveyed(db: Database, conversations: string[]): void {
  db.run(`DELETE FROM surveyed WHERE conversation IN ${THEIR_KEYS}`, JSON.stringify(conversations));
}

/** Every library that has been written to, by `--library` too. */
export function knownLibraries(db: Database): string[] {
  const tables = ['skills', 'verdicts', 'journal', 'reviews'].map((table) => `SELECT library FROM ${table}`);
  return db.all<{ library: string }>(tables.join(' UNION ')).map(({ library }) => library);
}

/** Tables that refer to `conversations` follow by cascade. Forks lose their copies of `events`. */
export function deleteConversations(db: Database, conversations: string[], events: string[], project?: string): void {
  const ids = JSON.stringify(conversations);
  db.run(
    `DELETE FROM failures WHERE EXISTS
       (SELECT 1 FROM json_each(data, '$.episodes') WHERE value ->> 'conversation' IN ${LISTED})`,
    ids,
  );
  const sql = `SELECT json_group_array(DISTINCT folder) AS json FROM conversations WHERE id IN ${LISTED}`;
  const folders = queryJson<string>(db, sql, ids);
  resetClues(db, folders);
  db.run(`DELETE FROM conversations WHERE id IN ${LISTED}`, ids);
  eraseEvents(db, events);
  db.run(
    `UPDATE folders SET kept = 1 WHERE path IN ${LISTED} AND project IN (SELECT project FROM lessons)`,
    JSON.stringify(folders),
  );
  db.run('DELETE FROM folders WHERE project = ?', project);
  // Texts that a killed run left, of which nothing says what they were written from.
  db.run('DELETE FROM attempts WHERE verdict IS NULL');
}

/** With no lessons left, the verdict goes. Otherwise it keeps its outcome, and none of its words. */
export function reduceVerdict(db: Database, id: number, lessons: string[], alsoCites: string[]): void {
  db.run('UPDATE verdicts SET also_cites = ? WHERE id = ?', JSON.stringify(alsoCites), id);
  db.run('DELETE FROM attempts WHERE verdict = ?', id);
  db.run(`DELETE FROM verdict_lessons WHERE verdict = ?2 AND lesson NOT IN ${LISTED}`, JSON.stringify(lessons), id);
  if (lessons.length === 0) db.run('DELETE FROM verdicts WHERE id = ?', id);
  db.run("UPDATE verdicts SET reason = 'Some of its evidence was forgotten.' WHERE id = ? AND outcome != 'failed'", id);
}

/** A proposal to add one of these lessons goes whole. Its other lessons then have no place, and are proposed again. */
export function deleteProposedLessons(db: Database, library: string, lessons: string[], project?: string): void {
  db.run(
    `DELETE FROM proposals WHERE library = ?2 AND ${ADDS_LESSONS} AND (data ->> '$.action.project' = ?3
       OR EXISTS (SELECT 1 FROM json_each(data, '$.action.lines') line WHERE line.value ->> 'id' IN ${LISTED}))`,
    ...[JSON.stringify(lessons), library, project],
  );
}

/** Every earlier or proposed text of these skills. */
export function deleteSkillHistory(db: Database, library: string, skills: string[]): void {
  if (skills.length === 0) return;
  const values = [JSON.stringify(skills), library];
  const names = (list: string): string =>
    `library = ?2 AND EXISTS (SELECT 1 FROM json_each(${list}) WHERE value IN ${LISTED})`;
  db.run(`DELETE FROM journal WHERE ${names('skills')}`, ...values);
  db.run(`DELETE FROM proposals WHERE ${names("data, '$.skills'")} AND NOT ${ADDS_LESSONS}`, ...values);
  // Caches whose keys do not tell which skill an entry is about.
  db.run('DELETE FROM merge_verdicts WHERE library = ?', library);
  db.run('DELETE FROM embeddings');
}

/** What is left of skills that are erased: their uses, clocks, patches, and their names in the record of runs. */
export function deleteSkillTraces(db: Database, library: string, skills: string[]): void {
  const values = [JSON.stringify(skills), library];
  for (const table of ['uses', 'clocks', 'deliveries']) {
    db.run(`DELETE FROM ${table} WHERE library = ?2 AND skill IN ${LISTED}`, ...values);
  }
  db.run(
    `DELETE FROM failures WHERE data ->> 'skill' IN ${LISTED} AND review IN (SELECT id FROM reviews WHERE library = ?2)`,
    ...values,
  );
  for (const list of ['$.published', '$.waiting', '$.refused']) {
    db.run(
      `UPDATE runs SET result = json_set(result, ?3, json((
         SELECT json_group_array(iif(value IN ${LISTED}, '(forgotten)', value)) FROM json_each(result, ?3))))
       WHERE library = ?2 AND result IS NOT NULL`,
      ...values,
      list,
    );
  }
}

/**
 * Deleted rows linger in free pages and in the write-ahead log. This writes the file afresh and empties the log.
 * False when another process kept reading for so long that the log could not be emptied.
 */
export function wipeDeleted(db: Database): boolean {
  db.exec('VACUUM');
  return db.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
}

/**
 * Erases proposed edits to instructions that were not decided, which the next night makes again from what is left,
 * and for a forgotten project those that were, with their place in the journal.
 */
export function forgetInstructionEdits(db: Database, project: string | undefined): void {
  const theirs = `data ->> 'kind' = 'instructions' AND (state IN ('open', 'withdrawn') OR
    CASE WHEN json_valid(subject) THEN subject ->> 0 = ? END)`;
  db.run(
    `DELETE FROM journal WHERE EXISTS (SELECT 1 FROM proposals p WHERE ${theirs} AND instr(steps, p.id))`,
    project,
  );
  db.run(`DELETE FROM proposals WHERE ${theirs}`, project);
}
