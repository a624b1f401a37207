// Makes the fixture: npx tsx tests/release/make.ts BUILT_CHECKOUT_OF_THE_RELEASE. Nothing of today's code takes part.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { stringify } from 'yaml';
import { placeholders } from './placeholders.js';

const release = realpathSync(process.argv[2]);
const from = (path) => import(join(release, path));
const { firstMonth, laterMonths, START } = await from('demo/conversations.ts');
const { Transcript } = await from('demo/transcript.ts');
const { createSandbox } = await from('tests/support/sandbox.ts');
const { scriptedModel } = await from('tests/support/scripted-model.ts');
const { good, PASS } = await from('tests/night/fixture.ts');
const { episodesOf, lessons, seesCents, wish } = await from('tests/survey/fixture.ts');
const { runNight } = await from('src/night/night.ts');
const { createProgram } = await from('src/cli/program.ts');
const { Database } = await from('src/store/database.ts');

const DAY = 86_400_000;
const LOOP = `mode: sequential
goal: { statement: Count the shelves., acceptance: { command: grep -q counted }, max_iterations: 2 }
phases:
  - { id: open, command: echo opened >> shelves.log }
  - { id: count, needs: [open], command: test -e go && echo counted, on_failure: pause }
`;
/** The request, the command that fails, its error, the cure, and the last step. */
const JOBS = {
  reindex: ['rebuild search', 'just reindex', 'error: schema.lock is out of date', 'just relock', 'just warm-cache'],
  invoice: [
    'send invoices',
    'rake bills:send',
    'error: no fiscal period is open',
    'rake period:open',
    'rake bills:pdf',
  ],
  labels: ['print labels', './bin/print --tray 2', 'error: font atlas is missing', './bin/fonts --build', './bin/cut'],
  catalog: [
    'translate the catalog',
    'pnpm i18n:fill',
    'error: glossary not compiled',
    'pnpm glossary',
    'pnpm i18n:pack',
  ],
  audit: [
    'audit the licences',
    'cargo xtask audit',
    'error: advisory index is absent',
    'cargo xtask fetch',
    'cargo doc',
  ],
};
const box = createSandbox();
const code = join(box.home, 'code');
const at = (day) => START + day * DAY;
const harvest = (day, ...args) => box.json([...args, '--as-of', new Date(at(day)).toISOString().slice(0, 10)]);
const edit = (name, change) => {
  const file = join(box.library, name, 'SKILL.md');
  box.write(file, change(box.read(file)));
};

await live();
pack();
box.remove();

async function live() {
  for (const name of ['bookshop', 'field-notes', 'till', 'depot']) {
    execFileSync('git', ['init', '-q', '--template=', '-b', 'main', join(code, name)], { env: box.env });
  }
  box.configure({ limits: { calls: 30 }, prove: { patches: false } });
  await harvest(0, 'profile', 'add', 'expertise', 'bookkeeping');
  await harvest(0, 'profile', 'add', 'private', 'Acme Books', '--stand-in', '<client>');

  // A night with a scripted model: one job is published, and the survey sees two wishes.
  const month = firstMonth();
  const dates = ['dates go out as ISO strings', 'the export should show ISO dates too'];
  save(month.filter(({ id }) => id.includes('release')));
  save(Array.from({ length: 7 }, (_, index) => wish(index, 3 * index - 55)));
  save(
    dates.map((words, index) =>
      talk(`dates-${index}`, 5 + index, 'till')
        .prompt(words)
        .edit('src/export.ts'),
    ),
  );
  await modelNight(25, {
    survey(request) {
      const sightings = Object.entries(episodesOf(request)).flatMap(([episode, text]) =>
        dates.filter((quote) => text.includes(quote)).map((quote) => ({ episode, quote })),
      );
      return { patterns: [...seesCents(request).patterns, { kind: 'correction', name: 'Use ISO dates', sightings }] };
    },
    draft: ({ prompt }) => (prompt.includes('make thumbnails') ? good : lessons),
    review: PASS,
  });

  // From here on the offline writer writes, but for one refusal at the end.
  save([...month, ...job('reindex', 8), ...job('invoice', 14), ...job('labels', 20)]);
  await harvest(26, '--now', '--writer', 'offline');
  await harvest(27, '--now', '--writer', 'offline');
  await harvest(27, 'accept', '--all');
  await harvest(28, 'reject', 'send-invoices', '--reason', 'too long');
  await harvest(28, 'pin', 'rebuild-search');
  edit('print-labels', (text) => `${text.replace('then retry', 'wait a minute, then retry')}\nAsk before printing.\n`);

  const later = laterMonths().filter(({ id }) => !id.includes('look'));
  const saveUntil = (day) => save(later.filter(({ startedAt }) => startedAt < at(day)));
  for (const { id, cwd } of later.filter(({ id }) => id.includes('feature'))) {
    hook('start', { session_id: id, cwd: moved(cwd), hook_event_name: 'SessionStart', source: 'startup' });
  }
  // The edited skill meets a new pitfall, which can only be proposed.
  for (const labels of job('labels', 95)) {
    labels
      .skill('print-labels')
      .fail('./bin/stack', 'error: the output bin is locked')
      .run('./bin/unlock --bin 1')
      .run('./bin/stack');
    save([labels]);
  }
  saveUntil(62);
  await harvest(62, 'curate');
  saveUntil(104);
  await harvest(104, '--now', '--writer', 'offline');
  await harvest(104, 'accept', 'sync-distributor-feed');
  edit('sync-distributor-feed', (text) =>
    text
      .replace(
        /^description: .*$/m,
        'description: Import the supplier prices in bookshop, or sync the distributor feed.',
      )
      .replace(/^# .*$/m, '# Import the supplier prices')
      .replace(
        'None seen.',
        'If the feed is down, import the supplier prices from a file: `./scripts/read-prices.sh <path>`, then `pnpm prices:apply --currency EUR`.',
      ),
  );
  saveUntil(125);
  save([...job('catalog', 110), ...job('audit', 120, 4)]);
  await harvest(125, '--now', '--writer', 'offline');
  save(
    [105, 108, 111, 114, 117, 120].map((day) =>
      talk(`backup-${day}`, day, 'depot')
        .prompt('back up the ledger')
        .run('make dump')
        .run('./bin/seal --key ops')
        .run('make rotate'),
    ),
  );
  await modelNight(125, {
    draft: { name: 'backup', description: '', body: '', nothingToKeep: 'The scripts explain themselves.' },
  });
  await harvest(125, 'curate');
  const depot = join(code, 'depot');
  await box.harvest(['loop', 'run', box.write(join(depot, 'shelves.yaml'), LOOP)], { cwd: depot });
}

async function modelNight(day, script) {
  const context = await box.context({ asOf: at(day + 0.6) });
  await runNight(context, { model: scriptedModel(script) });
  context.close();
}

function talk(id, day, project) {
  return new Transcript({ id, at: at(day), cwd: `/home/dev/${project}` });
}

function job(name, firstDay, times = 6) {
  const [request, command, error, cure, last] = JOBS[name];
  return Array.from({ length: times }, (_, index) =>
    talk(`${name}-day-${firstDay + index}`, firstDay + index, 'depot')
      .prompt(request)
      .fail(command, error)
      .run(cure, 'ready')
      .run(command, 'done')
      .run(last, 'finished'),
  );
}

function moved(text) {
  return text.replaceAll('/home/dev', code);
}

function save(conversations) {
  for (const one of conversations) {
    box.write(join(box.logs, moved(one.cwd).replace(/[^a-zA-Z0-9]/g, '-'), `${one.id}.jsonl`), moved(String(one)));
  }
}

function hook(name, event) {
  spawnSync('/bin/sh', [join(box.library, 'hooks/hook.sh'), name], { input: JSON.stringify(event), env: box.env });
}

function pack() {
  const marks = Object.entries(placeholders(box.root, release));
  const neutral = (text) => marks.reduce((all, [mark, value]) => all.replaceAll(value, mark), text);
  const write = (name, content) => writeFileSync(join(import.meta.dirname, '0.1.0', name), content);
  const [files, links, logs] = [{}, {}, {}];
  const walk = (folder) => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const name = neutral(relative(box.root, path));
      if (entry.isSymbolicLink()) links[name] = neutral(readlinkSync(path));
      else if (entry.isDirectory()) walk(path);
      else if (!/^state\/(harvest\.db|locks\/)/.test(name)) {
        (path.startsWith(box.logs) ? logs : files)[name] = neutral(readFileSync(path, 'utf8'));
      }
    }
  };
  for (const folder of [box.home, box.state]) walk(folder);
  write('files.yaml', stringify({ links, files }, { lineWidth: 0 }));
  write('logs.json.gz', gzipSync(JSON.stringify(logs)));
  write('harvest.sql.gz', gzipSync(neutral(dump(new Database(join(box.state, 'harvest.db'))))));
  write('commands.yaml', stringify(Object.fromEntries(usage(createProgram(), 'harvest')), { lineWidth: 0 }));
  write('settings.yaml', /```yaml\n(.*?)```/s.exec(readFileSync(join(release, 'docs/settings.md'), 'utf8'))[1]);
}

function dump(db) {
  const statements = db.all('SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL').flatMap((table) => {
    if (table.type !== 'table') return table.sql;
    const values = db.all(`PRAGMA table_info(${table.name})`).map(({ name }) => `quote("${name}")`);
    const rows = db.all(`SELECT ${values.join(" || ',' || ")} AS row FROM ${table.name}`);
    return [table.sql, ...rows.map(({ row }) => `INSERT INTO ${table.name} VALUES (${row})`)];
  });
  const version = `PRAGMA user_version = ${db.get('PRAGMA user_version').user_version}`;
  return ['PRAGMA foreign_keys = OFF', 'BEGIN', ...statements, version, 'COMMIT', ''].join(';\n');
}

function usage(command, name) {
  const own = command.options.filter(({ hidden }) => !hidden).map(({ flags }) => flags);
  return [[name, own], ...command.commands.flatMap((each) => usage(each, `${name} ${each.name()}`))];
}
