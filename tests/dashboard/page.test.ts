import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { takeSnapshot } from '../../src/dashboard/data/dashboard.js';
import { shownDiff } from '../../src/dashboard/data/text.js';
import { renderPage } from '../../src/dashboard/page.js';
import { merging } from '../../src/library/changes.js';
import { withLibrary } from '../../src/library/journal.js';
import { readLibrary, requireSkill } from '../../src/library/library.js';
import { addVerdict } from '../../src/store/verdicts.js';
import { eveningOf, noTrouble, quickCure, seeding, shop, unwrapping, wrapperFailure } from '../evaluate/shop.js';
import { createSandbox, sandbox } from '../support/sandbox.js';
import { addJob, fill, MARKUP, SECRET, TODAY } from './fixture.js';

const CHROMIUM = '/usr/bin/chromium';

const box = shop(createSandbox());
const world = { data: undefined, browser: undefined };
const skillNamed = (name) => world.data.skills.find((skill) => skill.name === name);

beforeAll(async () => {
  await fill(box);
  world.data = await takeSnapshot(await box.context({ asOf: TODAY }));
});
afterAll(() => box.remove());

describe("the dashboard's data", () => {
  it('keeps the failing cases of a model through the next night, and says that the score fell', () => {
    const { series, failing, skills } = world.data.bench;
    expect(series.map(({ label, failing }) => [label, failing.length])).toEqual([
      ['sonnet', 2],
      ['nightly, with no model call', 0],
    ]);
    expect(failing).toEqual(series[0].failing);
    const fall = { before: { rate: 1 }, overall: { rate: 1 / 3 }, regressions: [] };
    expect([series[0].runs.at(-1), ...skills]).toMatchObject([fall, fall]);
  });

  it('counts as ready only what a night would write', async () => {
    const own = shop();
    own.talks(0, 4, quickCure, wrapperFailure, (talk) => talk.fail('./up.sh', 'error: the port is taken'));
    const context = await own.on(4, seeding, unwrapping);
    const lessons = [{ id: seeding.id, conversations: 4 }];
    const refusal = { job: seeding.id, project: 'shop', writer: 'claude', outcome: 'refused', skill: null, lessons };
    addVerdict(context.db, own.library, { ...refusal, at: eveningOf(4), reason: 'It is not shown.' });
    const { ready, list } = (await takeSnapshot(context)).candidates;
    expect([ready, list.map(({ held }) => Boolean(held))]).toEqual([1, [false, true, true]]);
  });

  it('gives a merged skill the evidence of both', async () => {
    const own = shop();
    own.talks(0, 6, noTrouble);
    await addJob(own, 'ship', [0, 1], 6);
    const context = await addJob(own, 'release', [2, 3, 4, 5], 6);
    const [keep, drop] = ['ship', 'release'].map((name) => requireSkill(readLibrary(context), name));
    await withLibrary(context, (commit) => commit(merging(context, keep, drop)));
    const { evidence } = (await takeSnapshot(context)).skills.find(({ name }) => name === 'ship');
    expect(evidence.map(({ occurrences }) => occurrences)).toEqual([2, 4]);
  });

  it('gives the options that its commands need, as a shell takes them', async () => {
    const own = sandbox();
    const logs = [own.write("dana's logs/a.jsonl", '')];
    const { options } = await takeSnapshot(await own.context({ logs, library: `${own.home}/my skills` }));
    expect(options).toBe(` --library ~/'my skills' --logs '${own.root}/dana'\\''s logs/a.jsonl'`);
  });

  it('counts a stop as a use', () => expect(skillNamed('shop-lessons').uses).toBe(3));

  it('holds no secret and no path of a home', () => {
    expect(skillNamed('my-notes').body).toContain('in ~/notes');
    for (const hidden of [SECRET, '/home/', box.root]) expect(JSON.stringify(world.data)).not.toContain(hidden);
  });

  it('lists no candidate that a skill carries', () => {
    const carried = world.data.skills.flatMap(({ evidence }) => evidence.map(({ id }) => id));
    expect(carried.length).toBeGreaterThan(2);
    expect(world.data.candidates.list.filter(({ id }) => carried.includes(id))).toEqual([]);
  });

  it('shows a change at the end of a long file, and says when it cuts a diff', () => {
    const before = 'A line of some length.\n'.repeat(2000);
    expect(shownDiff({ before, after: `${before}New.\n` }).at(-1)).toBe('+New.');
    expect(shownDiff({ before: '', after: before }).at(-1)).toBe('@@ and 1,600 more lines @@');
  });

  it('hides what came after --as-of', async () => {
    const { skills, bench, failures, cost } = await takeSnapshot(await box.context({ asOf: eveningOf(30) }));
    expect(skills.find(({ name }) => name === 'publish-site').history.map(({ kind }) => kind)).toEqual(['publish']);
    expect([bench.series[0].runs.length, failures.list.length, cost.days.length]).toEqual([1, 0, 1]);
  });
});

describe.skipIf(!existsSync(CHROMIUM))('the page, in Chromium', () => {
  beforeAll(async () => {
    world.browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => world.browser?.close());

  /** A test fails if its page logs an error or asks for anything but itself. */
  async function open(data = world.data, options = {}) {
    const page = await world.browser.newPage(options);
    const url = pathToFileURL(box.write('page.html', renderPage(data))).href;
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => !request.url().startsWith(url) && faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  const textOf = async (page, selector) => (await page.locator(selector).innerText()).replace(/\s+/g, ' ');
  const names = (page) => page.locator('#library tbody .link').allInnerTexts();

  async function unfoldAll(page) {
    const folds = await page
      .locator('details')
      .evaluateAll((all) => all.map((each) => each.setAttribute('open', '')).length);
    await expect.poll(() => page.locator('details:has(> summary + *)').count(), { timeout: 30_000 }).toBe(folds);
  }

  /** How many pixels of a chart have the theme's colour of that name. */
  const inkOf = (page, section, name) =>
    page.locator(`#${section} canvas`).evaluate((canvas, name) => {
      const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`);
      const ink = Number.parseInt(`ff${hex.slice(5, 7)}${hex.slice(3, 5)}${hex.slice(1, 3)}`, 16);
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === ink).length;
    }, name);

  it('leads with the mistakes that come back, and shows every part', async () => {
    const page = await open({ ...world.data, options: ' --logs ~/logs' });
    await unfoldAll(page);
    const wanted = {
      repeats: [
        /^Repeats .*? 1 mistake keeps coming back Repeats are up Last 7 days: 3 calls stopped; 7 repeats in 7 /,
        /no font .*? no lesson yet/,
        /11 Mar 2026 .*publish-site/,
      ],
      lessons: [
        /stops the command trim make .*? told in 3 conversations, stopped 3 calls; .*? 6 of 10 conversations before, 0 of 35 since: fewer/,
        'on the error error: no such table',
      ],
      library: [/publish-site shop .*? active/, /my-notes .*? active yours/],
      created: [/11 Mar 2026 2 /],
      benchmark: [
        '0% validation (0 of 2)',
        'down from 100%',
        'site-2 publish-site validation new case what comes last?',
      ],
      failures: [/missing-step The skill leaves out.*? 2 too-long/, 'it lost on validation', '+- Look.'],
      candidates: [/no font.*? 17 times in 17 conversations .*? held back/],
      proposals: ['Revise my-notes'],
      cost: ['11 Apr 2026 $0.15 2 18 KB', 'patch $0.10 1'],
    };
    expect(await textOf(page, '#benchmark')).not.toMatch(/No case fail|no change/);
    const commands = await page.locator('code', { hasText: /^harvest / }).allInnerTexts();
    expect(commands.join()).toContain('harvest accept revision-');
    expect(commands.filter((command) => !command.endsWith(' --logs ~/logs'))).toEqual([]);
    for (const [section, parts] of Object.entries(wanted)) {
      for (const part of parts) expect(await textOf(page, `#${section}`)).toMatch(part);
    }
    for (const [section, ink] of [
      ['repeats', 'info'],
      ['repeats', 'warn'],
      ['created', 'good'],
      ['benchmark', 'info'],
      ['cost', 'info'],
    ]) {
      expect(await inkOf(page, section, ink), `${section} in ${ink}`).toBeGreaterThan(10);
    }
  });

  it('keeps theme, project, search and the open skill through a reload, and closes the skill on Back', async () => {
    const page = await open();
    await page.getByLabel('Project').selectOption('blog');
    expect(await textOf(page, '#repeats')).toContain('No mistakes keep coming back');
    await page.getByLabel('Project').selectOption('shop');
    await page.getByRole('button', { name: 'Dark theme' }).click();
    await page.getByLabel('Search lessons').fill('ORDERS_v2');
    await page.getByLabel('Search skills').fill('thumbnails');
    await page.locator('#library').getByRole('button', { name: 'publish-site' }).click();
    await page.reload();
    expect(await textOf(page, 'dialog h2')).toBe('publish-site');
    await page.goBack();
    await page.locator('dialog').waitFor({ state: 'detached' });
    expect(await page.getByLabel('Project').inputValue()).toBe('shop');
    expect(await textOf(page, '#repeats .headline')).toContain('Repeats are up');
    expect([await names(page), await page.locator('#lessons li').count()]).toEqual([['publish-site'], 1]);
    expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
  });

  it('keeps text from logs, skills and models as text', async () => {
    const page = await open();
    await page.locator('#library').getByRole('button', { name: 'publish-site' }).click();
    await unfoldAll(page);
    for (const part of ['#library', '#benchmark', '#failures', '#proposals', 'dialog']) {
      expect(await textOf(page, part)).toContain(MARKUP);
    }
    for (const part of ['#repeats', '#lessons', '#candidates'])
      expect(await textOf(page, part)).toContain('</script><img');
    expect([await page.title(), await page.locator('img').count()]).toEqual(['skill-harvester', 0]);
  });

  it('works by keyboard alone', async () => {
    const page = await open();
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    const tabTo = async (name) => {
      for (let presses = 0; presses < 60 && (await focused()) !== name; presses++) await page.keyboard.press('Tab');
      expect(await focused()).toBe(name);
    };
    await tabTo('Search skills');
    await page.keyboard.type('FRONT warm');
    expect(await names(page)).toEqual(['publish-site']);
    await tabTo('publish-site');
    await page.keyboard.press('Enter');
    expect(await textOf(page, 'dialog')).toMatch(/Outcomes .*Evidence .*please publish-site.* Revisions .*Published/);
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
    expect(await focused()).toBe('publish-site');
  });

  it('draws a page of 1,000 skills at a time, and sorts and filters them all', async () => {
    const skills = Array.from({ length: 1000 }, (_, uses) => ({
      ...skillNamed('publish-site'),
      ...{ name: `skill-${uses}`, uses, status: uses % 100 === 7 ? 'stale' : 'active' },
    }));
    const page = await open({ ...world.data, skills });
    expect(await names(page)).toHaveLength(15);
    await page.getByRole('button', { name: 'Show more (15 of 1,000)' }).click();
    expect(await names(page)).toHaveLength(60);
    await page.getByLabel('Status', { exact: true }).selectOption('stale');
    await page.getByRole('button', { name: 'Uses' }).dblclick();
    expect((await names(page)).slice(0, 3)).toEqual(['skill-7', 'skill-107', 'skill-207']);
  });

  it("follows the system's theme, and switches, charts included", async () => {
    const page = await open(world.data, { colorScheme: 'dark' });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe('rgb(17, 21, 19)');
    await page.getByRole('button', { name: 'Light theme' }).click();
    expect(await background()).toBe('rgb(245, 244, 239)');
    expect(await inkOf(page, 'created', 'good')).toBeGreaterThan(10);
  });

  it('cuts nothing off on a phone', async () => {
    const page = await open(world.data, { viewport: { width: 340, height: 700 } });
    await page.locator('#library').getByRole('button', { name: 'publish-site' }).click();
    await unfoldAll(page);
    const cutOff = await page.evaluate(() =>
      [...document.querySelectorAll('html, #page *')]
        .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.outerHTML.slice(0, 120)),
    );
    expect(cutOff).toEqual([]);
  });

  it('says so when the projects wait for a yes', async () => {
    const own = shop();
    own.talks(0, 2, noTrouble);
    own.configure({ projects: { include: ['blog'] } });
    const page = await open(await takeSnapshot(await own.context()));
    expect(await textOf(page, '#repeats')).toContain('none has been read: 2 conversations waiting for your yes');
  });

  it('says in each empty part what would fill it', async () => {
    const page = await open(await takeSnapshot(await sandbox().context()));
    expect(await page.locator('section:has(.empty)').count()).toBe(9);
    expect(await textOf(page, '#library')).toContain('harvest --now');
    expect(await textOf(page, 'main')).not.toMatch(/NaN|undefined|null/);
  });
});
