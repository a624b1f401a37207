import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { Transcript } from '../demo/transcript.js';
import { writeWhole } from '../src/common/files.js';
import { type Lesson, lineOf } from '../src/common/lesson.js';
import { DAY_MS, isoDate } from '../src/common/time.js';
import { folderKey } from '../src/evaluate/bench/skills.js';
import { withLines } from '../src/library/lesson-lines.js';
import { renderSkillFile } from '../src/library/skill-file.js';
import { readLogs } from '../src/logs/ingest.js';
import { type CaseResult, saveBenchRun } from '../src/store/bench.js';
import { type Context, createContext } from '../src/store/context.js';
import { beginEntry, finishEntry, type JournalStep } from '../src/store/journal.js';
import { saveLessons } from '../src/store/lessons.js';
import { atMost, cli, type Figure, inScratchFolder, measureNode } from './measure.js';
import { seededRandom } from './random.js';

const CHROMIUM = '/usr/bin/chromium';
const SKILLS = 1000;
const DAYS = 200;
const BENCH_RUNS = 30;
const PROJECTS = 10;
const START = Date.UTC(2026, 0, 5);

const random = seededRandom(7);

/** 1,000 skills, each with evidence, a use and a benchmark case, from 1,000 conversations over 200 days. */
export default function dashboard(): Promise<Figure[]> {
  return inScratchFolder(async (home) => {
    const context = await createContext({ env: { HOME: home, HARVEST_HOME: join(home, 'state') } });
    const lessons = context.db.transaction(() =>
      Array.from({ length: SKILLS }, (_, index) => addSkillWithHistory(context, index)),
    );
    await readLogs(context);
    saveLessons(context.db, lessons);
    context.db.transaction(() => {
      for (let run = 0; run < BENCH_RUNS; run++) addBenchRun(context, run);
    });
    context.close();
    const asOf = ['--as-of', isoDate(START + DAYS * DAY_MS)];
    measureNode([cli, 'scan', ...asOf], home);
    const file = join(home, 'page.html');
    const { seconds, mebibytes } = measureNode([cli, 'dashboard', '--out', file, ...asOf], home);
    return [
      atMost('1,000 skills: dashboard --out, whole process', seconds, 3, ' s'),
      {
        name: 'its memory, and the size of the page',
        value: `${mebibytes.toFixed(0)} MiB, ${(statSync(file).size / 1e6).toFixed(1)} MB`,
      },
      ...(existsSync(CHROMIUM) ? await inBrowser(file) : [{ name: 'in a browser: skipped', value: `no ${CHROMIUM}` }]),
    ];
  });
}

async function inBrowser(file: string): Promise<Figure[]> {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const page = await browser.newPage();
    const untilPainted = async (act: () => Promise<unknown>): Promise<number> => {
      const started = performance.now();
      await act();
      await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
      return performance.now() - started;
    };
    // A browser's first paint is its own start-up.
    await untilPainted(() => page.setContent('<p>Ready'));
    const loading = await untilPainted(() => page.goto(pathToFileURL(file).href));
    await page.getByLabel('Search skills').focus();
    const searching = await untilPainted(() => page.keyboard.insertText('skill-77'));
    await page.locator('#library .link').first().focus();
    const opening = await untilPainted(() => page.keyboard.press('Enter'));
    await page.getByRole('dialog', { name: 'skill-77' }).waitFor();
    return [
      atMost('loading the page in Chromium, until painted', loading, 1000, ' ms', 0),
      atMost('searching', searching, 100, ' ms', 0),
      atMost('opening a skill', opening, 200, ' ms', 0),
    ];
  } finally {
    await browser.close();
  }
}

function addSkillWithHistory({ db, paths }: Context, index: number): Lesson {
  const [name, project] = [`skill-${index}`, `project-${index % PROJECTS}`];
  const at = START + ((index * DAYS) / SKILLS) * DAY_MS;
  const metadata = { author: 'auto', status: 'active', created: isoDate(at) };
  const evidence = Array.from({ length: 6 }, (_, earlier) => {
    const id = words(1);
    return {
      conversation: `use-${Math.abs(index - earlier * PROJECTS)}`,
      episode: id,
      at,
      events: [id],
      quote: words(8),
    };
  });
  const lesson: Lesson = {
    ...{ id: `c${index}`, project, kind: 'request', author: 'harvested', foundBy: 'survey', title: words(8) },
    ...{ advice: words(20), trigger: { kind: 'prompt', phrases: [words(4)] }, errors: [], evidence },
    commands: [`make job-${index}`],
  };
  const written = renderSkillFile(
    { name, description: words(25), metadata },
    withLines(`${words(300)}\n\nRun \`make job-${index}\`.`, [lineOf(lesson)]),
  );
  const path = join(paths.library, name, 'SKILL.md');
  writeWhole(path, written);
  const steps: JournalStep[] = [
    { do: 'write', path, after: written },
    { do: 'record', name, after: { name, project, written, job: name, kind: 'job', publishedAt: at } },
  ];
  const change = { kind: 'publish', summary: `Published ${name}`, skills: [name], steps };
  finishEntry(db, paths.library, beginEntry(db, paths.library, change, at), steps);

  new Transcript({ id: `use-${index}`, at: at + 60_000, cwd: `/home/dev/${project}` })
    .prompt(words(10))
    .skill(`auto:${name}`)
    .run(`make job-${index}`)
    .save(join(paths.claudeDir, 'projects'));
  return lesson;
}

function addBenchRun({ db, paths }: Context, run: number): void {
  const cases = Array.from({ length: SKILLS }, (_, index): CaseResult => {
    const status = random() < 0.9 ? 'pass' : 'fail';
    const reasons = status === 'fail' ? [words(10)] : [];
    const split = index % 3 ? 'development' : 'validation';
    return { id: `case-${index}`, kind: 'route', skill: `skill-${index}`, split, status, reasons, previous: 'pass' };
  });
  const at = START + (DAYS - BENCH_RUNS + run) * DAY_MS;
  saveBenchRun(db, { skillsFolder: folderKey(paths.library), casesFolder: 'cases', model: null, at, cases });
}

function words(count: number): string {
  return Array.from({ length: count }, () => random().toString(36).slice(2, 8)).join(' ');
}
