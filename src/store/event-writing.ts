import { compareText } from '../common/collections.js';
import { type Conversation, type LogEvent, sessionOf } from '../common/events.js';
import { digest } from '../common/text/hash.js';
import { LISTED, partsOf } from './conversations.js';
import type { Database } from './database.js';
import { originalOf } from './twins.js';

/** What one file has newly shown of one conversation. */
export interface ConversationUpdate extends Pick<Conversation, 'id' | 'agent' | 'format' | 'folder' | 'headless'> {
  rendered: boolean;
  anonymous?: 'dated' | 'undated';
  source: { path: string; usual: boolean };
  events: Map<string, { event: LogEvent; position: number }>;
  retracted: string[];
}

export interface Saved {
  isNewConversation: boolean;
  /** Those that no conversation held before. */
  newEvents: LogEvent[];
}

interface Stored {
  key: number;
  format: string;
  rendered: number;
  has_main: number;
  shares_history: number;
  pruned_until: number;
  outdated: number;
}

/** The fields of other events that hold the agent's words. */
const AGENTS_WORDS = ['answers', 'topic'];

// An older copy of a file may be read after a newer one, so an event is only ever replaced by a fuller one.
const UPSERT_EVENTS = `
  INSERT INTO events (conversation, id, kind, at, position, data)
  SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value -> 4 FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET at = excluded.at, position = excluded.position, data = excluded.data
  WHERE data != excluded.data AND iif(kind = 'reply', excluded.at >= at,
    (excluded.data ->> 'outcome' IS NOT 'unknown' OR data ->> 'outcome' IS 'unknown')
    AND (excluded.data ->> 'diagnosis' IS NOT NULL OR data ->> 'diagnosis' IS NULL)
    AND (excluded.data ->> 'expanded' IS NOT NULL OR data ->> 'expanded' IS NULL))`;

/** Idempotent, and the same in the end whatever order updates come in. Call it inside a transaction. */
export function saveUpdate(db: Database, update: ConversationUpdate): Saved {
  const mutedSince = db.get<{ since: number }>(
    'SELECT since FROM muted WHERE session_digest = ?',
    digest(sessionOf(update.id)),
  )?.since;
  if (mutedSince !== undefined) dropAgentsWords(update.events, mutedSince);
  const stored = db.get<Stored>('SELECT * FROM conversations WHERE id = ?', update.id);
  const otherForm = stored?.format === update.format ? undefined : stored;
  const better = update.anonymous && !stored ? originalOf(db, update.id) : betterForm(update, otherForm);
  if (better !== undefined) addSource(db, better, update);
  const events = [...update.events.values()].filter(({ event }) => event.at > (stored?.pruned_until || -Infinity));
  if (better !== undefined || (!stored && events.length === 0)) return { isNewConversation: false, newEvents: [] };
  if (otherForm?.rendered) db.run('DELETE FROM events WHERE conversation = ?', otherForm.key);

  const hasMain = events.some(({ event }) => !event.bySubagent);
  const isReread = stored?.outdated && hasMain;
  if (isReread) db.run('UPDATE conversations SET outdated = 0, headless = 1 WHERE key = ?', stored.key);
  const key = events.length > 0 ? upsertConversation(db, update, hasMain) : (stored?.key ?? 0);
  addSource(db, key, update);
  const holders = db.all<{ id: string; shared: number }>(
    `SELECT e.id, max(e.conversation != ?) AS shared FROM json_each(?) wanted CROSS JOIN events e ON e.id = wanted.value
     GROUP BY e.id`,
    key,
    JSON.stringify([...update.events.keys()]),
  );
  if (isReread && update.format === 'terminal') dropScreenCommands(db, stored);
  const siblings = partsOf(db, sessionOf(update.id)).filter(({ id }) => id !== update.id);
  const isKnown = siblings.map(({ id }) => settleWithSibling(db, key, id, [...update.events.keys()])).includes(true);
  const rows = events.map(({ event: { id, kind, at, ...data }, position }) => [id, kind, at, position, data]);
  const changes = retract(db, key, update.retracted) + db.run(UPSERT_EVENTS, key, JSON.stringify(rows)).changes;
  if (changes > 0) {
    db.run('UPDATE conversations SET revision = revision + 1 WHERE key = ?', key);
    if (stored?.shares_history || holders.some(({ shared }) => shared)) settleSharedHistory(db, key);
  }
  const known = new Set(holders.map(({ id }) => id));
  return {
    isNewConversation: hasMain && !stored?.has_main && !isKnown,
    newEvents: otherForm ? [] : events.map(({ event }) => event).filter(({ id }) => !known.has(id)),
  };
}

/** None of the agent's words in a conversation are kept from this time on, in these stored parts of it or in later reads. */
export function mute(db: Database, session: string, since: number, parts: Pick<Conversation, 'id'>[]): void {
  db.run(
    'INSERT INTO muted VALUES (?, ?) ON CONFLICT DO UPDATE SET since = min(since, excluded.since)',
    digest(session),
    since,
  );
  for (const { id } of parts) {
    const own = 'conversation = (SELECT key FROM conversations WHERE id = ?)';
    const fields = AGENTS_WORDS.map((field) => `'$.${field}'`).join();
    db.run(
      `DELETE FROM events WHERE ${own} AND at >= ? AND (kind = 'reply' OR data ->> 'suggestedBy' NOT NULL)`,
      id,
      since,
    );
    db.run(`UPDATE events SET data = json_remove(data, ${fields}) WHERE ${own} AND at >= ?`, id, since);
    db.run(`UPDATE events SET data = json_remove(data, '$.diagnosis') WHERE ${own}`, id);
    db.run('UPDATE conversations SET revision = revision + 1 WHERE id = ?', id);
  }
}

export function unmuteAll(db: Database): void {
  db.run('DELETE FROM muted');
}

/** Erases events, a fork's copies too, and the sightings that cite them. A lesson goes with its last sighting. */
export function eraseEvents(db: Database, events: string[]): void {
  if (events.length === 0) return;
  const ids = JSON.stringify(events);
  const holders = `(SELECT conversation FROM events WHERE id IN ${LISTED})`;
  const citing = `conversation IN ${holders} AND (episode IN ${LISTED} OR EXISTS (SELECT 1 FROM json_each(events) WHERE value IN ${LISTED}))`;
  for (const { lesson } of db.all<{ lesson: string }>(`DELETE FROM sightings WHERE ${citing} RETURNING lesson`, ids)) {
    db.run(
      `DELETE FROM lessons WHERE id = ? AND data ->> 'author' != 'person' AND id NOT IN (SELECT lesson FROM sightings)`,
      lesson,
    );
  }
  db.run(`UPDATE conversations SET revision = revision + 1 WHERE key IN ${holders}`, ids);
  db.run(`DELETE FROM events WHERE id IN ${LISTED}`, ids);
}

/** A file that `--logs` named first may turn out to be among the usual ones. */
export function markUsual(db: Database, paths: string[]): void {
  db.run(`UPDATE sources SET usual = 1 WHERE NOT usual AND path IN ${LISTED}`, JSON.stringify(paths));
}

/** A command on a screen is known by its text, which is now put together otherwise. Another file's are left alone. */
function dropScreenCommands(db: Database, { key, pruned_until }: Stored): void {
  db.run(
    `DELETE FROM events WHERE conversation = ?1 AND kind = 'command' AND at > ?2
       AND (SELECT count(*) FROM sources WHERE conversation = ?1) = 1`,
    key,
    pruned_until,
  );
}

function dropAgentsWords(events: ConversationUpdate['events'], since: number): void {
  for (const [id, { event }] of events) {
    // A failure is explained some time after it, and a command may be taken from what the excluded folder printed.
    delete event.diagnosis;
    if (event.at < since) continue;
    if (event.kind === 'reply' || (event.kind === 'command' && event.suggestedBy)) events.delete(id);
    else for (const field of AGENTS_WORDS) Reflect.deleteProperty(event, field);
  }
}

/** An event is in one part of its conversation, and a person held all parts or none. True if the sibling was counted. */
function settleWithSibling(db: Database, key: number, sibling: string, events: string[]): boolean {
  const other = db.get<Stored>('SELECT * FROM conversations WHERE id = ?', sibling);
  const moved = other ? retract(db, other.key, events) : 0;
  db.run(
    `UPDATE conversations SET revision = revision + ?3,
       headless = (SELECT min(headless) FROM conversations WHERE key IN (?1, ?2)) WHERE key IN (?1, ?2)`,
    ...[key, other?.key, Math.min(moved, 1)],
  );
  return Boolean(other?.has_main);
}

/** The stored form of the same conversation, if this one gives way to it. */
function betterForm(update: ConversationUpdate, other: Stored | undefined): number | undefined {
  if (other?.rendered && other.pruned_until > 0) return other.key;
  return other && update.rendered && (!other.rendered || other.format < update.format) ? other.key : undefined;
}

function upsertConversation(db: Database, update: ConversationUpdate, hasMain: boolean): number {
  let [first, last] = [Infinity, 0];
  for (const { event } of update.events.values()) [first, last] = [Math.min(first, event.at), Math.max(last, event.at)];
  const row = db.get<{ key: number }>(
    `INSERT INTO conversations (id, agent, format, folder, headless, rendered, has_main, started_at, ended_at, anonymous)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET agent = excluded.agent, format = excluded.format, rendered = excluded.rendered,
       folder = iif(excluded.folder != '' AND (folder = '' OR rendered > excluded.rendered
                    OR (excluded.started_at, excluded.folder) < (started_at, folder)), excluded.folder, folder),
       headless = iif(rendered > excluded.rendered, excluded.headless, min(headless, excluded.headless)),
       has_main = max(has_main, excluded.has_main),
       started_at = min(started_at, excluded.started_at), ended_at = max(ended_at, excluded.ended_at)
     RETURNING key`,
    ...[update.id, update.agent, update.format, update.folder, update.headless, update.rendered, hasMain, first, last],
    update.anonymous,
  );
  return row?.key ?? 0;
}

function addSource(db: Database, key: number, { source }: ConversationUpdate): void {
  db.run(
    `INSERT INTO sources (path, conversation, usual) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET usual = max(usual, excluded.usual)`,
    source.path,
    key,
    source.usual,
  );
}

function retract(db: Database, key: number, ids: string[]): number {
  if (ids.length === 0) return 0;
  const sql = 'DELETE FROM events WHERE conversation = ? AND id IN (SELECT value FROM json_each(?))';
  return db.run(sql, key, JSON.stringify(ids)).changes;
}

/** A fork has no marker. Of conversations that share events, the original is the one that went its own way first. */
function settleSharedHistory(db: Database, key: number): void {
  const family = db.all<{ key: number; id: string; size: number; ownFrom: number | null }>(
    `WITH RECURSIVE family (key) AS (
       SELECT ? UNION SELECT other.conversation FROM family
       CROSS JOIN events e ON e.conversation = family.key CROSS JOIN events other ON other.id = e.id)
     SELECT key, c.id, count(*) AS size,
       min(iif(EXISTS (SELECT 1 FROM events o WHERE o.id = e.id AND o.conversation != key), NULL, at)) AS ownFrom
     FROM family JOIN conversations c USING (key) CROSS JOIN events e ON e.conversation = key GROUP BY key`,
    key,
  );
  family.sort((a, b) => (a.ownFrom ?? 0) - (b.ownFrom ?? 0) || a.size - b.size || compareText(a.id, b.id));
  for (const [index, member] of family.entries()) {
    const elders = JSON.stringify(family.slice(0, index).map((elder) => elder.key));
    db.run(
      `UPDATE events SET copied = EXISTS (SELECT 1 FROM events o WHERE o.id = events.id
         AND +o.conversation IN (SELECT value FROM json_each(?))) WHERE conversation = ?`,
      elders,
      member.key,
    );
    db.run('UPDATE conversations SET shares_history = 1, revision = revision + 1 WHERE key = ?', member.key);
  }
}
