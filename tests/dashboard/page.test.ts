import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { shownDiff } from '../../src/dashboard/data/text.js';
import { renderPage } from '../../src/dashboard/page.js';
import { takeSnapshot } from '../../src/dashboard/snapshot.js';
import { createSandbox, sandbox } from '../support/sandbox.js';
import { dayAt, fill, MARKUP, SECRET, TODAY } from './fixture.js';

const CHROMIUM = '/usr/bin/chromium';

const box = createSandbox();
const world = { data: undefined, browser: undefined };
const skillNamed = (name) => world.data.skills.find((skill) => skill.name === name);

beforeAll(async () => {
  await fill(box);
  world.data = await takeSnapshot(await box.context({ asOf: TODAY }));
});
afterAll(() => box.remove());

describe("the dashboard's data", () => {
  it('agrees with harvest list', async () => {
    const asOf = ['--as-of', new Date(TODAY).toISOString()];
    await box.json(['scan', ...asOf]);
    const { skills } = await box.json(['list', ...asOf]);
    const standing = ({ name, status, uses }) => ({ name, status, uses });
    expect(world.data.skills.map(standing)).toEqual(skills.map(standing));
    expect(skillNamed('publish-site')).toMatchObject({ uses: 6, weeklyUses: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1] });
  });

  it('holds no secret and no path of a home', () => {
    expect(skillNamed('my-notes').body).toContain('in ~/notes');
    for (const hidden of [SECRET, '/home/', box.root]) expect(JSON.stringify(world.data)).not.toContain(hidden);
  });

  it('lists no candidate that a skill carries', () => {
    const carried = world.data.skills.flatMap(({ evidence }) => evidence.map(({ id }) => id));
    expect(carried.length).toBeGreaterThan(4);
    expect(world.data.candidates.list.filter(({ id }) => carried.includes(id))).toEqual([]);
  });

  it('shows a change at the end of a long file, and says when it cuts a diff', () => {
    const before = 'A line of some length.\n'.repeat(2000);
    expect(shownDiff({ before, after: `${before}New.\n` }).at(-1)).toBe('+New.');
    expect(shownDiff({ before: '', after: before }).at(-1)).toBe('@@ and 1,600 more lines @@');
  });

  it('hides what came after --as-of', async () => {
    const { skills, bench, failures, cost } = await takeSnapshot(await box.context({ asOf: dayAt(30) }));
    expect(skills.find(({ name }) => name === 'publish-site').history.map(({ kind }) => kind)).toEqual([
      'publish',
      'draft',
    ]);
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
    page.on('request', (request) => request.url() !== url && faults.push(request.url()));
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

  it('leads with the repeats, and shows every part', async () => {
    const page = await open();
    await unfoldAll(page);
    expect((await page.locator('h2').allInnerTexts())[0]).toBe('Repeats per conversation');
    const { before, after } = world.data.repeats.total;
    const wanted = {
      repeats: [
        `${before.perConversation.toFixed(2)} → ${after.perConversation.toFixed(2)}`,
        /1 Feb 2026 .*publish-site/,
      ],
      library: [/publish-site field-notes .*? active \S+ 6 /, /my-notes .*? active yours/],
      created: [/1 Feb 2026 5 add-migration/],
      benchmark: [
        '100% development (2 of 2)',
        '50% validation (1 of 2)',
        '1 regressed 1 fixed',
        'column-1 add-migration validation passed last time one more column It chose no skill.',
      ],
      failures: [/missing-step The skill leaves out.*? 2 too-long/, 'it lost on validation', '+- Look.'],
      candidates: [/proofs\.sh.*? 3 times in 3 conversations .*? 3 to go/],
      proposals: ['Revise my-notes', 'harvest accept revision-'],
      cost: ['24 Feb 2026 $0.15 2 18 KB', 'patch $0.10 1'],
    };
    for (const [section, parts] of Object.entries(wanted)) {
      for (const part of parts) expect(await textOf(page, `#${section}`)).toMatch(part);
    }
    for (const [section, ink] of [
      ['repeats', 'good'],
      ['repeats', 'warn'],
      ['created', 'good'],
      ['benchmark', 'info'],
      ['cost', 'info'],
    ]) {
      expect(await inkOf(page, section, ink), `${section} in ${ink}`).toBeGreaterThan(10);
    }
  });

  it('claims no before and after while the trend is unclear', async () => {
    const { repeats } = world.data;
    const page = await open({ ...world.data, repeats: { ...repeats, total: { ...repeats.total, trend: 'unclear' } } });
    expect(await textOf(page, '#repeats .headline')).toMatch(/^[\d.]+ \d+ repeats in [^→]+no clear change$/);
  });

  it('narrows the repeats to one project', async () => {
    const page = await open();
    await page.getByLabel('Project').selectOption('field-notes');
    await unfoldAll(page);
    const text = await textOf(page, '#repeats');
    expect(text).toContain('0 repeats in 12 conversations');
    expect(text).not.toContain('add-migration');
  });

  it('keeps text from logs, skills and models as text', async () => {
    const page = await open();
    await page.locator('#library').getByRole('button', { name: 'publish-site' }).click();
    await unfoldAll(page);
    for (const part of ['#library', '#benchmark', '#failures', '#proposals', 'dialog']) {
      expect(await textOf(page, part)).toContain(MARKUP);
    }
    expect(await textOf(page, '#candidates')).toContain('</script><img');
    expect([await page.title(), await page.locator('img').count()]).toEqual(['skill-harvester', 0]);
  });

  it('works by keyboard alone', async () => {
    const page = await open();
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    const tabTo = async (name) => {
      for (let presses = 0; presses < 40 && (await focused()) !== name; presses++) await page.keyboard.press('Tab');
      expect(await focused()).toBe(name);
    };
    await tabTo('Search skills');
    await page.keyboard.type('DATABASE server');
    expect(await names(page)).toEqual(['add-migration']);
    await tabTo('add-migration');
    await page.keyboard.press('Enter');
    expect(await textOf(page, 'dialog')).toMatch(
      /Outcomes .*Loaded when needed.* Evidence .*weight column.* Revisions .*Published/,
    );
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
    expect(await focused()).toBe('add-migration');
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

  it('fits a phone', async () => {
    const page = await open(world.data, { viewport: { width: 360, height: 700 } });
    await unfoldAll(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  it('says in each empty part what would fill it', async () => {
    const page = await open(await takeSnapshot(await sandbox().context()));
    expect(await page.locator('section:has(.empty)').count()).toBe(8);
    expect(await textOf(page, '#library')).toContain('harvest --now');
    expect(await textOf(page, 'main')).not.toMatch(/NaN|undefined|null/);
  });
});
