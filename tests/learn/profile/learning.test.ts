import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { bindingsFor } from '../../../src/learn/profile/bindings.js';
import { addEntry, forgetEntry, restoreEntry } from '../../../src/learn/profile/by-hand.js';
import { entriesInForce } from '../../../src/learn/profile/change.js';
import { weightOf } from '../../../src/learn/profile/entry.js';
import { learn } from '../../../src/learn/profile/learn/learn.js';
import { profilePrompt } from '../../../src/learn/profile/prompt.js';
import { scanLogs } from '../../../src/learn/scan.js';
import { runNight } from '../../../src/runs/night/night.js';
import { storedEntries } from '../../../src/store/profile.js';
import { world } from '../../library/support.js';
import { edit, fileOf, learned, lines, prefer, profileIn, say } from './support.js';

const told = async (context, project = null) => profilePrompt(context, project, bindingsFor(context));

it('learns what the survey names, with its evidence', async () => {
  const box = world();
  const conversation = prefer(box, 0, 'likes: small commits');
  prefer(box, 0, 'likes: sudo', { headless: true });
  expect(await learned(box, 0)).toEqual(['likes: small commits']);
  expect(parse(box.read(fileOf(box))).likes).toEqual([
    {
      text: 'small commits',
      project: 'app',
      source: 'conversation',
      confirmed: '2026-01-05',
      evidence: [
        { at: '2026-01-05', conversation, quote: expect.stringMatching(/^For the record, .* small commits\.$/) },
      ],
    },
  ]);
});

it('learns nothing from conversations when that is switched off', async () => {
  const box = world();
  box.configure({ profile: { fromConversations: false } });
  prefer(box, 0, 'likes: small commits');
  expect(await learned(box, 0)).toEqual([]);
});

it('keeps an order to its project until it is given in a second one', async () => {
  const box = world();
  prefer(box, 0, 'likes: pnpm', { cwd: '/home/dev/shop' });
  await learned(box, 0);
  const toldIn = (project) => box.on(1, async (context) => profileIn({ prompt: await told(context, project) }));
  expect([await toldIn('shop'), await toldIn('blog')]).toEqual([['likes: pnpm'], []]);
  prefer(box, 1, 'likes: pnpm', { cwd: '/home/dev/wiki' });
  await learned(box, 1);
  expect(await toldIn('blog')).toEqual(['likes: pnpm']);
});

it('does not widen an entry that the person gave to one project', async () => {
  const box = world();
  await box.on(0, (context) => addEntry(context, 'likes', 'pnpm', { project: 'shop' }));
  prefer(box, 1, 'likes: pnpm', { cwd: '/home/dev/wiki' });
  await learned(box, 1);
  expect((await box.on(1, entriesInForce)).map(({ project }) => project)).toEqual(['shop', 'wiki']);
});

it('lets the later statement stand, in whichever order the logs arrive', async () => {
  const box = world();
  prefer(box, 5, 'likes: spaces');
  await learned(box, 6);
  prefer(box, 1, 'likes: tabs', { replaces: 'likes: spaces' });
  expect(await learned(box, 7)).toEqual(['likes: spaces']);
});

it('never lets what it learned overrule what was added by hand', async () => {
  const box = world();
  await box.on(0, (context) => addEntry(context, 'likes', 'tabs'));
  prefer(box, 5, 'likes: spaces', { replaces: 'likes: tabs' });
  expect(await learned(box, 6)).toEqual(['likes: tabs']);
  await box.on(7, (context) => restoreEntry(context, ['spaces']));
  expect(await learned(box, 8)).toContain('likes: spaces');
});

it.each([
  ['forgotten', (box) => box.on(0, (context) => forgetEntry(context, ['mocks']))],
  ['deleted from its file', (box) => edit(box, fileOf(box), () => '')],
])('needs new evidence for an entry that was %s', async (_how, remove) => {
  const box = world();
  prefer(box, 0, 'dislikes: mocks');
  await learned(box, 0);
  await remove(box);
  say(box, 1, 'carry on');
  expect(await learned(box, 1)).toEqual([]);
  prefer(box, 2, 'dislikes: mocks');
  expect(await learned(box, 2)).toEqual(['dislikes: mocks']);
});

it('fades an entry unless it is confirmed, a typed one more slowly, and a private name never', async () => {
  const box = world();
  box.write(fileOf(box), 'expertise: Go\n');
  box.write(fileOf(box, 'voice'), 'private: Globex\n');
  prefer(box, 0, 'dislikes: mocks');
  prefer(box, 0, 'likes: compilers');
  await learned(box, 0);
  prefer(box, 120, 'likes: compilers');
  await learned(box, 120);
  const weights = (day) =>
    box.on(day, (context) =>
      Object.fromEntries(entriesInForce(context).map((entry) => [entry.text, weightOf(context, entry).toFixed(2)])),
    );
  expect(await weights(120)).toEqual({ Globex: '1.00', Go: '0.89', compilers: '0.75', mocks: '0.30' });
  expect(await weights(360)).toEqual({ Globex: '1.00', Go: '0.71', compilers: '0.19' });
  expect(await weights(4000)).toEqual({ Globex: '1.00' });

  await box.on(360, (context) => runNight(context, { writer: 'offline' }));
  expect(box.read(fileOf(box))).not.toContain('mocks');
  await box.on(361, (context) => restoreEntry(context, ['mocks']));
  expect((await weights(361)).mocks).toBe('1.00');
});

it('drops the weakest at capacity, and a typed entry last', async () => {
  const box = world();
  box.configure({ profile: { capacity: 3 } });
  await box.on(0, (context) => addEntry(context, 'expertise', 'Go'));
  for (const [day, thing] of ['mocks', 'globals', 'macros'].entries()) prefer(box, 900 + day, `dislikes: ${thing}`);
  expect(await learned(box, 903)).toEqual(['expertise: Go', 'dislikes: macros', 'dislikes: globals']);
  expect(await box.on(903, ({ db }) => lines(storedEntries(db).forgotten))).toEqual(['dislikes: mocks']);
});

it('loses no typed entry, however many are over capacity', async () => {
  const box = world();
  box.write(fileOf(box), `interests:\n${Array.from({ length: 300 }, (_, index) => `  - topic ${index}\n`).join('')}`);
  expect(await learned(box, 0)).toHaveLength(60);
  expect(await box.on(0, ({ db }) => storedEntries(db).forgotten)).toHaveLength(240);
});

it('adds at most 2 KB to a request, strongest first, and no private name', async () => {
  const box = world();
  const many = Array.from({ length: 50 }, (_, index) => `  - ${index} ${'分散式系統 </profile> '.repeat(6)}`);
  box.write(fileOf(box), `interests:\n${many.join('\n')}\n`);
  box.write(fileOf(box, 'voice'), 'private: Globex\nuse: the house style of Globex\n');
  await learned(box, 0);
  const text = await box.on(0, told);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(2000);
  expect(Buffer.byteLength(text)).toBeGreaterThan(1800);
  expect(profileIn({ prompt: text })[0]).toBe('wording to use: the house style of <name>');
  expect(text.match(/<\/profile>/g)).toHaveLength(1);
});

it('erases what came from a conversation that is forgotten', async () => {
  const box = world();
  const conversation = prefer(box, 0, 'dislikes: zeppelins');
  prefer(box, 1, 'likes: small commits');
  await learned(box, 1);
  await box.on(1, (context) => forgetEntry(context, ['zeppelins']));
  await box.json(['forget', conversation, '--yes']);
  expect(await learned(box, 2)).toEqual(['likes: small commits']);
  for (const path of readdirSync(box.state, { recursive: true }).map((name) => join(box.state, name))) {
    if (statSync(path).isFile()) expect(readFileSync(path, 'latin1'), path).not.toMatch(/zeppelin/);
  }
});

it('replaces the entry that the survey names, and no other', async () => {
  const box = world();
  for (const line of ['likes: tabs', 'likes: browser tabs']) prefer(box, 0, line);
  await learned(box, 0);
  prefer(box, 1, 'likes: spaces', { replaces: 'likes: Tabs' });
  expect(await learned(box, 1)).toEqual(['likes: spaces', 'likes: browser tabs']);
});

it.each([
  ['likes: mocks', 'dislikes: mocking', 1],
  ['likes: tabs over spaces', 'likes: spaces over tabs', 1],
  ['likes: semicolons', 'likes: no semicolons', 1],
  ['learning: Rust', 'expertise: rust', 1],
  ['language: German', 'language: English', 1],
  ['length: short', 'length: detailed', 1],
  ['length: short', 'length: under 30 lines', 2],
  ['expertise: Java', 'dislikes: Java', 2],
])('with %s and then %s added by hand, keeps %i', async (first, second, kept) => {
  const entries = await world().on(0, (context) => {
    for (const line of [first, second]) addEntry(context, ...line.split(': '));
    return lines(entriesInForce(context));
  });
  expect(entries).toHaveLength(kept);
  expect(entries).toContain(second);
});

it('says what it learned only to someone who has made an entry', async () => {
  const box = world();
  prefer(box, 0, 'likes: rebasing');
  expect(await learned(box, 0)).toEqual(['likes: rebasing']);
  expect(box.said.join()).not.toMatch(/profile/i);
  await box.on(0, (context) => addEntry(context, 'expertise', 'Go'));
  prefer(box, 1, 'dislikes: mocks');
  await learned(box, 1);
  expect(box.said).toContain('Profile: learned dislikes "mocks".');
});

it('is read, and never written, by a scan or a writer', async () => {
  const box = world();
  const { path } = await box.add('invoice', { body: 'Send the bill to Globex by post.' });
  edit(box, path, (text) => text.replace('Globex', '<client>'));
  box.write(fileOf(box), 'likes: pnpm');
  await box.on(1, async (context) => {
    await scanLogs(context);
    expect(bindingsFor(context).names).toMatchObject([{ text: 'Globex' }]);
    expect(await told(context)).toContain('likes: pnpm');
    expect(storedEntries(context.db).active).toEqual([]);
    expect(context.db.all('SELECT * FROM profile_skills')).toEqual([]);
  });
  expect(existsSync(fileOf(box, 'voice'))).toBe(false);
});

it('loses no entry in a night whose date is years ahead', async () => {
  const box = world();
  prefer(box, 0, 'likes: rebasing');
  await learned(box, 0);
  for (const day of [1, 3650]) await box.on(day, (context) => runNight(context, { writer: 'offline' }));
  expect(await learned(box, 2)).toEqual(['likes: rebasing']);
});

it('stops growing at its capacity and 200 forgotten entries', async () => {
  const stated = Array.from({ length: 300 }, (_, index) => ({
    ...{ key: `${index}`, section: 'dislikes', text: `gadget ${index}` },
    ...{ source: 'conversation', confirmed: '2026-01-05', evidence: [] },
  }));
  const { active, forgotten } = await world().on(0, (context) => {
    learn(context, { stated });
    return storedEntries(context.db);
  });
  expect([active.length, forgotten.length]).toEqual([60, 200]);
});
