import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../../demo/transcript.js';
import { digest } from '../../../src/common/text/hash.js';
import { DAY_MS } from '../../../src/common/time.js';
import { scriptUses } from '../../../src/curate/script-uses.js';
import { loadEpisodes } from '../../../src/logs/episodes.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { reviseProjects } from '../../../src/logs/projects/revise.js';
import { pruneOldEpisodes } from '../../../src/runs/forget/prune.js';
import { runNight } from '../../../src/runs/night/night.js';
import { daysWorked, END_OF_TIME, eventsOfKind, listProjects } from '../../../src/store/conversations.js';
import { saveLessons } from '../../../src/store/lessons.js';
import { routine, saveRoutines } from '../../support/daemon.js';
import { lesson } from '../../support/lesson.js';
import { sandbox } from '../../support/sandbox.js';

const START = Date.parse('2025-01-06T09:00Z');
const SHOP = '/home/dev/shop';
const words = (seed, count) =>
  Array.from({ length: count }, (_, index) =>
    digest(`${seed} ${index}`, 6).replace(/\d/g, (d) => 'ghijklmnop'[d]),
  ).join(' ');

/** Work that is never done again: five requests, each with its own words and files. */
function oneOff(id, at, cwd = SHOP) {
  const talk = new Transcript({ id, at, cwd });
  for (let turn = 0; turn < 5; turn++) {
    const [name] = words(`${id} ${turn}`, 1).split(' ');
    talk.prompt(words(`${id} ${turn}`, 20)).run(`grep -rn ${name} src`, `src/${name}.ts:1`);
    talk.edit(`src/${name}.ts`).edit(`src/${name}-view.ts`).run('git status', 'modified').reply(words(name, 35));
  }
  return talk;
}

const bytesOf = (db) => db.get('SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size').bytes;
const usesOf = (context) => [
  ...eventsOfKind(context.db, 'skill').map(({ name, at, conversation }) => `${conversation} ${name} ${at}`),
  ...scriptUses(context, END_OF_TIME).map(({ name, at }) => `${name} ${at}`),
];

describe('pruning', () => {
  it('takes nothing in a night whose date is years ahead', async () => {
    const box = sandbox();
    const file = oneOff('recent', START).save(box.logs);
    const on = async (day) => ({ ...(await box.context()), now: () => START + day * DAY_MS });
    await runNight(await on(1), { writer: 'offline' });
    rmSync(file);
    expect(pruneOldEpisodes(await on(3650))).toBe(0);
    await runNight(await on(3650), { writer: 'offline' });
    expect(pruneOldEpisodes(await on(3652))).toBe(5);
  });

  it('nearly stops the database growing over a year, and keeps uses and days worked', async () => {
    const box = sandbox();
    let today = START;
    const clocked = async (state) => ({
      ...(await box.context({ env: { ...box.env, HARVEST_HOME: join(box.root, state) } })),
      now: () => today,
    });
    const [pruned, whole] = [await clocked('pruned'), await clocked('whole')];
    const files = [];
    const sizes = [];
    for (let day = 0; day < 364; day++) {
      today = START + day * DAY_MS;
      const talk = oneOff(`day-${day}`, today);
      if (day % 9 === 0) talk.skill('tidy', '/home/dev/.claude/skills/tidy', 'the quokka module');
      if (day % 50 === 0) talk.run('cat ~/.claude/skills/lint/SKILL.md', 'Lint.');
      files.push([talk.save(box.logs)]);
      // As Claude Code does.
      for (const file of files[day - 30] ?? []) rmSync(file);
      if (day % 14 !== 13) continue;
      await readLogs(whole);
      await readLogs(pruned);
      pruneOldEpisodes(pruned);
      sizes.push({ pruned: bytesOf(pruned.db), whole: bytesOf(whole.db) });
    }

    const growth = (which) => sizes[25][which] - sizes[12][which];
    expect(growth('pruned')).toBeLessThan(growth('whole') / 5);
    expect(usesOf(pruned)).toEqual(usesOf(whole));
    expect(new Set(usesOf(pruned).map((use) => use.split(' ').at(-1))).size).toBe(41 + 8);
    expect(daysWorked(pruned.db)).toEqual(daysWorked(whole.db));
  });

  it('keeps the episodes that lessons cite, and is not undone by reading again', async () => {
    const box = sandbox();
    const longAgo = Date.now() - 200 * DAY_MS;
    oneOff('old', longAgo).prompt('rename the quokka').skill('tidy', undefined, 'the quokka').save(box.logs);
    routine('old-release', { at: longAgo }).save(box.logs);
    oneOff('recent', Date.now() - 100 * DAY_MS).save(box.logs);
    saveRoutines(box.logs);
    const context = await box.context();
    await readLogs(context);
    const [cited] = loadEpisodes(context, ['old-release']);
    saveLessons(context.db, [
      lesson({ evidence: [{ conversation: 'old-release', episode: cited.id, at: 1, events: [] }] }),
    ]);
    expect(pruneOldEpisodes(context)).toBe(6);
    rmSync(join(box.state, '.harvest-watermark'));
    expect(await readLogs(context)).toMatchObject({ conversations: 0, prompts: 0, commands: 0 });

    expect(context.db.all("SELECT id FROM events WHERE data LIKE '%quokka%'")).toEqual([]);
    const spoken = eventsOfKind(context.db, 'prompt').filter(({ text }) => text);
    expect(spoken.filter(({ conversation }) => conversation === 'old')).toEqual([]);
    expect(spoken.filter(({ conversation }) => conversation === 'recent')).toHaveLength(5);
    expect(loadEpisodes(context, ['old-release'])).toEqual([cited]);
  });

  it('spares a project that is old as a whole until its logs are gone, and a folder stays in its project', async () => {
    const box = sandbox();
    const files = ['/home/dev/till', '/srv/renamed'].map((cwd, index) => {
      const talk = oneOff(`talk-${index}`, START + index * DAY_MS, cwd).prompt(words(index, 5));
      return talk.run('git push', 'To github.com:acme/till.git').save(box.logs);
    });
    const context = await box.context();
    await readLogs(context);
    expect(pruneOldEpisodes(context)).toBe(0);
    for (const file of files) rmSync(file);
    expect(pruneOldEpisodes(context)).toBe(12);
    reviseProjects(context);
    expect(listProjects(context.db)).toMatchObject([{ folders: ['/home/dev/till', '/srv/renamed'] }]);
  });
});
