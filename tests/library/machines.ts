import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { publishedLessons } from '../../src/library/lesson-lines.js';
import { readLibrary } from '../../src/library/library.js';
import { installPlugin } from '../../src/library/plugin.js';
import { readLogs } from '../../src/logs/ingest.js';
import { publishLessons } from '../support/lesson.js';
import { repository, world } from './support.js';

export const REMOTE = 'git@github.com:acme/shop.git';

/** A home with a checkout of `remote` in a folder called `name`. */
export async function machine(name = 'shop', remote = REMOTE) {
  const box = world();
  const checkout = repository(box, name);
  if (remote) box.git(checkout, 'remote', 'add', 'origin', remote);
  await box.on(0, readLogs);
  return {
    ...box,
    checkout,
    /** What every harvest ends with. */
    run: (day = 0) => box.on(day, installPlugin),
    learn: (day, ...lessons) =>
      box.on(day, (context) => publishLessons(context, ...lessons.map((one) => ({ ...one, project: name })))),
    told: () =>
      box.on(0, (context) =>
        publishedLessons(readLibrary(context))
          .map(({ text }) => text)
          .sort(),
      ),
    change: (skill, edit) => box.place(skill, edit(box.skillText(skill))),
    isLinked: (skill) => existsSync(join(checkout, '.claude/skills', skill, 'SKILL.md')),
    loseDatabase() {
      for (const file of readdirSync(box.state)) if (file.startsWith('harvest.db')) rmSync(join(box.state, file));
    },
  };
}

/** Syncs by git through a bare repository. `pull` throws on a conflict. */
export async function byGit(a, b) {
  const hub = join(a.root, 'hub.git');
  a.git(a.root, 'init', '-q', '--bare', '-b', 'main', hub);
  await a.run();
  a.git(a.library, 'init', '-q', '-b', 'main');
  a.git(a.library, 'remote', 'add', 'origin', hub);
  await a.run();
  const commit = (box) => {
    box.git(box.library, 'add', '-A');
    box.git(box.library, 'commit', '-q', '--allow-empty', '-m', 'Sync');
  };
  const push = (box) => box.git(box.library, 'push', '-q', 'origin', 'main');
  const pull = (box) => box.git(box.library, 'pull', '-q', '--no-rebase', '--no-edit', 'origin', 'main');
  commit(a);
  push(a);
  b.git(b.root, 'clone', '-q', hub, b.library);
  await b.run();
  const sync = () => {
    for (const step of [commit, pull, push]) step(a);
    for (const step of [commit, pull, push]) step(b);
    pull(a);
  };
  return Object.assign(sync, { commit, push, pull });
}

/** Syncs file by file. Where both have changed one, B's version becomes a conflicted copy, named by `copyName`. */
export function byCopy(
  a,
  b,
  copyName = (file) => file.replace(/(\.\w+)?$/, '.sync-conflict-20260105-230000-ABCDEFG$1'),
) {
  let last = {};
  const filesOf = ({ library }) =>
    Object.fromEntries(
      (existsSync(library) ? readdirSync(library, { recursive: true }) : [])
        .filter((file) => statSync(join(library, file)).isFile())
        .map((file) => [file, readFileSync(join(library, file), 'latin1')]),
    );
  const send = (from, to, file) => {
    const [source, target] = [join(from.library, file), join(to.library, file)];
    mkdirSync(dirname(target), { recursive: true });
    if (existsSync(source)) cpSync(source, target, { preserveTimestamps: true });
    else rmSync(existsSync(dirname(source)) ? target : dirname(target), { recursive: true, force: true });
  };
  return () => {
    const [ours, theirs, conflicts] = [filesOf(a), filesOf(b), []];
    for (const file of Object.keys({ ...ours, ...theirs })) {
      if (ours[file] === theirs[file]) continue;
      if (ours[file] === last[file]) {
        send(b, a, file);
        continue;
      }
      if (theirs[file] !== last[file] && theirs[file] !== undefined) {
        renameSync(join(b.library, file), join(b.library, copyName(file)));
        send(b, a, copyName(file));
        conflicts.push(file);
      }
      send(a, b, file);
    }
    last = filesOf(a);
    return conflicts;
  };
}
