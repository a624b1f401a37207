import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Yaml from 'yaml';
import { orNothing } from '../common/errors.js';
import { writePrivate } from '../common/files.js';
import { type StatePaths, statePath } from '../common/paths.js';
import { REDACTION_VERSION, redactSecrets } from '../common/redact/redact.js';
import { redactJson } from '../common/redact/stored.js';
import type { Database } from './database.js';
import { getFact, setFact } from './facts.js';
import { wipeDeleted } from './forget.js';

const VERSION = 'redaction-version';
/** They hold only ids, paths, digests and numbers. */
const WITHOUT_TEXT = ['conversations', 'sources', 'twins', 'folders', 'forgotten', 'muted', 'embeddings'];
const WITH_TEXT = ['cases', 'hooks', 'loops', 'profile.yaml', 'voice.yaml'] as const;
const ROWS_AT_ONCE = 20_000;

/** Cleans what weaker rules let through, once for each version of them. A dry run passes no paths. */
export function updateRedaction(db: Database, paths?: StatePaths): void {
  if ((getFact<number>(db, VERSION) ?? 1) < REDACTION_VERSION) redactStored(db, paths);
}

/** Redacts every text in the database, and the files of the state folder that were made from logs. */
export function redactStored(db: Database, paths?: StatePaths): void {
  const columns = db.all<{ table: string; column: string }>(
    `SELECT m.name AS "table", c.name AS "column" FROM sqlite_master m, pragma_table_info(m.name) c
     WHERE m.type = 'table' AND c.type = 'TEXT' AND c.pk = 0`,
  );
  const isEmpty = !db.get('SELECT 1 FROM conversations UNION ALL SELECT 1 FROM journal LIMIT 1');
  for (const { table, column } of columns) if (!WITHOUT_TEXT.includes(table)) redactColumn(db, table, column);
  for (const path of paths ? WITH_TEXT.flatMap((entry) => filesAt(statePath(paths.stateDir, entry))) : [])
    redactFile(path);
  // While another process reads the old pages, the next start tries again.
  if (isEmpty || !paths || wipeDeleted(db)) setFact(db, VERSION, REDACTION_VERSION);
}

function redactColumn(db: Database, table: string, column: string): void {
  const changed = new Map<string, string>();
  const select = `SELECT "${column}" AS text FROM "${table}" LIMIT ${ROWS_AT_ONCE} OFFSET ?`;
  db.transaction(() => {
    for (let offset = 0, isMore = true; isMore; offset += ROWS_AT_ONCE) {
      const rows = db.all<{ text: string | null }>(select, offset);
      for (const { text } of rows) {
        const redacted = text && redactJson(text, column);
        if (text && redacted && redacted !== text) changed.set(text, redacted);
      }
      isMore = rows.length === ROWS_AT_ONCE;
    }
    if (changed.size === 0) return;
    db.exec('CREATE TEMP TABLE redacted (old TEXT PRIMARY KEY, new TEXT)');
    for (const pair of changed) db.run('INSERT INTO redacted VALUES (?, ?)', ...pair);
    db.exec(
      `UPDATE OR REPLACE "${table}" SET "${column}" = new FROM redacted WHERE "${column}" = old; DROP TABLE redacted`,
    );
  });
}

function filesAt(path: string): string[] {
  if (!existsSync(path)) return [];
  if (/\.ya?ml$/.test(path)) return [path];
  const entries = readdirSync(path, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

function redactFile(path: string): void {
  // Whatever needs the file reports that it cannot be read.
  const text = orNothing(() => readFileSync(path, 'utf8'));
  if (text === undefined) return;
  const redacted = path.endsWith('.json')
    ? redactJson(text, '', 2)
    : /\.ya?ml$/.test(path)
      ? redactYaml(text)
      : text.replace(/[^\t\n]+/g, (field) => redactJson(field));
  if (redacted !== text) writePrivate(path, redacted);
}

/** A token at the start of a plain value would make it a list, so values are written again with the quotes they need. */
function redactYaml(text: string): string {
  const yaml: typeof Yaml = createRequire(import.meta.url)('yaml');
  const document = yaml.parseDocument(text);
  if (document.errors.length > 0) return redactSecrets(text);
  let isChanged = false;
  yaml.visit(document, {
    Scalar(_, node) {
      const redacted = typeof node.value === 'string' ? redactJson(node.value) : node.value;
      isChanged ||= redacted !== node.value;
      node.value = redacted;
    },
  });
  return isChanged ? document.toString({ lineWidth: 0 }) : text;
}
