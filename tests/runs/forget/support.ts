import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execaSync } from 'execa';
import { readLogs } from '../../../src/logs/ingest.js';
import { erase } from '../../../src/runs/forget/forget.js';
import { findTarget } from '../../../src/runs/forget/target.js';

/** Our files and folders whose name or bytes hold the word. */
export function filesWith(box, word) {
  // Not read here: closing a database file in this process would drop its connections' locks.
  const holding = new Set(
    execaSync('grep', ['-rlai', word, box.state, box.library], { reject: false }).stdout.split('\n'),
  );
  return [box.state, box.library]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.slice(box.root.length).includes(word) || holding.has(path))
    .map((path) => relative(box.root, path));
}

export async function forget(box, what, keepSkills = false) {
  const context = await box.context();
  await readLogs(context);
  return erase(context, () => findTarget(context, what), { keepSkills });
}
