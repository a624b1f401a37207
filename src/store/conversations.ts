import { groupBy } from '../common/collections.js';
import { type Conversation, type LogEvent, type Project, sessionOf } from '../common/events.js';
import type { Database } from './database.js';

export const END_OF_TIME = Number.MAX_SAFE_INTEGER;

export type LocatedEvent<Event extends LogEvent = LogEvent> = Event & { conversation: string; project: string };

const SELECT_CONVERSATIONS = `
  SELECT json_group_array(json_object('id', c.id, 'agent', agent, 'format', format, 'folder', folder,
    'project', coalesce(f.project, ''), 'headless', json(iif(headless, 'true', 'false')),
    'startedAt', started_at, 'endedAt', ended_at)) AS json
  FROM conversations c LEFT JOIN folders f ON f.path = c.folder`;

// SQLite builds one JSON text, which crosses into JavaScript far quicker than a row each.
const EVENT_JSON = `'{"id":"' || e.id || '","kind":"' || e.kind || '","at":' || e.at || ',' || substr(e.data, 2)`;

/** For `IN`: the items of the JSON array that is a statement's first value. */
export const LISTED = '(SELECT value FROM json_each(?1))';

/** Every conversation that had begun by `until`, oldest first. */
export function listConversations(db: Database, until = END_OF_TIME): Conversation[] {
  const conversations = queryJson<Conversation>(db, `${SELECT_CONVERSATIONS} WHERE started_at <= ?`, until);
  return conversations.sort((a, b) => a.startedAt - b.startedAt || (a.id < b.id ? -1 : 1));
}

/** Conversation id → what tells whether it has changed, and the files that it was read from. */
export function conversationSources(db: Database): Map<string, { revision: number; usual: boolean; paths: string[] }> {
  const rows = queryJson<[string, number, number, string[]]>(
    db,
    `SELECT json_group_array(json(row)) AS json FROM (
       SELECT json_array(id, revision, max(usual), json_group_array(path)) AS row
       FROM conversations JOIN sources ON conversation = key GROUP BY key)`,
  );
  return new Map(rows.map(([id, revision, usual, paths]) => [id, { revision, usual: usual === 1, paths }]));
}

/** Those whose id begins with `prefix`. */
export function findConversations(db: Database, prefix: string): Conversation[] {
  return queryJson(db, `${SELECT_CONVERSATIONS} WHERE c.id >= ?1 AND c.id < ?1 || char(1114111)`, prefix);
}

/** All that is stored of the conversation that the agent knows by this id: a part for each project that it was in. */
export function partsOf(db: Database, session: string): Conversation[] {
  const range = `c.id = ?1 OR c.id BETWEEN ?1 || '@' AND ?1 || '@g'`;
  const found = queryJson<Conversation>(db, `${SELECT_CONVERSATIONS} WHERE ${range}`, session);
  return found.filter(({ id }) => sessionOf(id) === session);
}

/** As people count them: once, however many projects one was in. */
export function countSessions(conversations: Pick<Conversation, 'id'>[]): number {
  return new Set(conversations.map(({ id }) => sessionOf(id))).size;
}

/** A conversation's own events, in order. History that it copied as a fork is left to the original. */
export function eventsOf(db: Database, conversation: string, until = END_OF_TIME): LogEvent[] {
  return queryJson(
    db,
    `SELECT '[' || coalesce(group_concat(event), '') || ']' AS json FROM (
       SELECT ${EVENT_JSON} AS event FROM events e JOIN conversations c ON c.key = e.conversation
       WHERE c.id = ? AND e.at <= ? AND NOT (e.copied OR e.pruned) ORDER BY e.at, e.position, e.id)`,
    conversation,
    until,
  );
}

/** Events of one kind from every conversation, oldest first. `containing` narrows them to those with that text. */
export function eventsOfKind<Kind extends LogEvent['kind']>(
  db: Database,
  kind: Kind,
  { until = END_OF_TIME, containing = '' }: { until?: number; containing?: string } = {},
): LocatedEvent<Extract<LogEvent, { kind: Kind }>>[] {
  return queryJson(
    db,
    `SELECT json_group_array(json_insert(event, '$.conversation', id, '$.project', project)) AS json FROM (
       SELECT ${EVENT_JSON} AS event, c.id, coalesce(f.project, '') AS project
       FROM conversations c CROSS JOIN events e ON e.conversation = c.key AND e.kind = ?
       LEFT JOIN folders f ON f.path = c.folder
       WHERE e.at <= ? AND NOT e.copied AND instr(e.data, ?) ORDER BY e.at, e.position, e.id)`,
    kind,
    until,
    JSON.stringify(containing).slice(1, -1),
  );
}

/** The UTC dates on which the person typed something, by project. */
export function daysWorked(db: Database, until = END_OF_TIME): { project: string; day: string }[] {
  return db.all(
    `SELECT DISTINCT coalesce(f.project, '') AS project, date(e.at / 1000, 'unixepoch') AS day
     FROM conversations c CROSS JOIN events e ON e.conversation = c.key AND e.kind IN ('prompt', 'skill')
     LEFT JOIN folders f ON f.path = c.folder
     WHERE NOT c.headless AND e.at <= ? ORDER BY day`,
    until,
  );
}

export function listProjects(db: Database): Project[] {
  const rows = db.all<{ project: string; path: string; remote: string | null; logged: string | null }>(
    `SELECT project, path, git ->> 'remote' AS remote, clues ->> '$.remotes[0]' AS logged
     FROM folders LEFT JOIN conversations ON folder = path GROUP BY path HAVING count(key) OR kept
     ORDER BY project, count(key) DESC, path`,
  );
  return [...groupBy(rows, ({ project }) => project)].map(([name, own]) => ({
    name,
    folders: own.map(({ path }) => path),
    remote: own.find(({ remote }) => remote)?.remote ?? own.find(({ logged }) => logged)?.logged ?? undefined,
  }));
}

export function queryJson<Item>(db: Database, sql: string, ...values: (string | number)[]): Item[] {
  return JSON.parse(db.get<{ json: string }>(sql, ...values)?.json ?? '[]');
}
