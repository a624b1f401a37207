import { existsSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { addEntry, forgetEntry } from '../../../src/learn/profile/by-hand.js';
import { entriesInForce } from '../../../src/learn/profile/change.js';
import { world } from '../../library/support.js';
import { edit, fileOf, learned, lines, prefer } from './support.js';

const BY_HAND = `# About me

# what I know
Expertise:
  - distributed systems # since 2012
  # the next one is rusty
  - text: Perl # at work
    note: mine # private remark

likes: [small commits, "tables"] # for now
interests: compilers # one only
dislikes:
  # nothing yet

# the end
`;

it('adds, lists, forgets and restores from the command line', async () => {
  const box = world();
  await box.json(['profile', 'add', 'likes', 'tabs', '--dry-run']);
  expect(existsSync(fileOf(box))).toBe(false);

  await box.json(['profile', 'add', 'expertise', 'distributed systems']);
  expect((await box.json(['profile', 'list'])).entries).toMatchObject([
    { section: 'expertise', text: 'distributed systems', weight: 1, source: 'hand' },
  ]);
  expect(statSync(fileOf(box)).mode & 0o777).toBe(0o600);

  const [{ id }] = (await box.json(['profile', 'forget', 'expertise', 'Distributed'])).forgotten;
  expect(box.read(fileOf(box))).not.toContain('distributed');
  expect((await box.harvest(['profile', 'list', '--forgotten'])).stdout).toContain('distributed systems: you asked');
  await box.json(['profile', 'restore', id]);
  expect(parse(box.read(fileOf(box))).expertise[0].text).toBe('distributed systems');

  const wrong = await box.harvest(['profile', 'add', 'hobbies', 'chess']);
  expect([wrong.exitCode, wrong.stderr]).toEqual([2, expect.stringContaining('There are language, length')]);
});

it('does not write a file that it only reads', async () => {
  const box = world();
  box.write(fileOf(box), BY_HAND);
  expect(await learned(box, 0)).toHaveLength(5);
  expect(box.read(fileOf(box))).toBe(BY_HAND);
});

it.each([
  ['LF', (text) => text],
  ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])("keeps every comment and the person's own keys through every kind of write, with %s", async (_form, saved) => {
  const box = world();
  box.write(fileOf(box), saved(BY_HAND));
  const steps = [
    (context) => addEntry(context, 'expertise', 'perl'),
    (context) => addEntry(context, 'likes', 'rebasing'),
    (context) => addEntry(context, 'interests', 'type systems'),
    (context) => addEntry(context, 'dislikes', 'mocks'),
    (context) => addEntry(context, 'learning', 'Rust'),
    ...['distributed', 'compilers', 'type systems', 'mocks'].map((text) => (context) => forgetEntry(context, [text])),
  ];
  for (const step of steps) {
    await box.on(0, step);
    const text = box.read(fileOf(box));
    expect(text.match(/#[^\r\n]*/g).sort()).toEqual(BY_HAND.match(/#.*/g).sort());
    expect(text).toContain('note: mine');
    expect(text).toBe(saved(text.replace(/\uFEFF|\r/g, '')));
  }
  expect((await learned(box, 0)).sort()).toEqual([
    'expertise: perl',
    'learning: Rust',
    'likes: rebasing',
    'likes: small commits',
    'likes: tables',
  ]);
});

it.each(['', '# only a comment\n', '---\n# only a comment\n', 'likes: []\n', 'likes:\n- \n'])(
  'adds to %j',
  async (text) => {
    const box = world();
    box.write(fileOf(box), text);
    await box.on(0, (context) => addEntry(context, 'likes', 'tabs'));
    expect(await learned(box, 0)).toEqual(['likes: tabs']);
    expect(box.read(fileOf(box)).includes('# only a comment')).toBe(text.includes('#'));
  },
);

it.each([
  ['likes:\n  - tabs\n  - "open\n', /profile\.yaml:\d: Missing closing/],
  ['likes:\n  - tabs\n  - Go: for servers\n', /profile\.yaml:3: .*between quotes/],
  ['likes:\n  - tabs\nhobbies:\n  - chess\n', /profile\.yaml:3: hobbies: unknown section/],
  ['likes:\n  - tabs\nlanguage: German\n', /profile\.yaml:3: language: it belongs in voice\.yaml/],
  ['likes:\n  - text: tabs\n    confirmed: 01/02/2026\n', /profile\.yaml:3: .*year first/],
  ['likes:\n  - text: tabs\n    confirmed: 2026-13-02\n', /profile\.yaml:3: .*year first/],
])('reports %j with its line, and never overwrites it', async (text, message) => {
  const box = world();
  box.write(fileOf(box), text);
  await expect(box.on(0, async (context) => addEntry(context, 'likes', 'rebasing'))).rejects.toThrow(message);
  expect(box.read(fileOf(box))).toBe(text);
});

it.each(['14/10/2026', '10/14/2026', '14.10.2026', '14 October 2026', '2026/10/14'])(
  'reads the date %s',
  async (date) => {
    const box = world();
    box.write(fileOf(box), `likes:\n  - text:\u00a0tabs\n    Source: Edit.\n    confirmed: ${date}\n`);
    await learned(box, 300);
    expect(await box.on(300, entriesInForce)).toMatchObject([
      { text: 'tabs', source: 'edit', confirmed: '2026-10-14' },
    ]);
  },
);

it('goes on past a broken file with the profile as last read, and catches up when it is mended', async () => {
  const box = world();
  await box.on(0, (context) => addEntry(context, 'expertise', 'Go'));
  edit(box, fileOf(box), (text) => `${text}likes: [`);
  prefer(box, 1, 'likes: small commits');
  expect(await learned(box, 1)).toEqual(['expertise: Go']);
  expect(box.said.join()).toMatch(/profile\.yaml:\d+: /);

  edit(box, fileOf(box), (text) => text.replace('likes: [', ''));
  expect(await learned(box, 2)).toEqual(['expertise: Go', 'likes: small commits']);
});

it('stores any text as text', async () => {
  const box = world();
  const awkward = fc.constantFrom(
    'no',
    '1.10',
    'null',
    'a: b',
    '# c',
    '- d',
    '*e',
    '&f',
    '"g',
    '2026-01-01',
    '</profile>',
  );
  await box.on(0, (context) =>
    fc.assert(
      fc.asyncProperty(
        fc.oneof(
          awkward,
          fc.string({ unit: 'binary' }).map((text) => `x${text}`),
        ),
        async (text) => {
          const { entry } = await addEntry(context, 'interests', text);
          expect(parse(box.read(fileOf(box))).interests[0].text).toBe(entry.text);
          await forgetEntry(context, [entry.text]);
          expect(lines(entriesInForce(context))).toEqual([]);
        },
      ),
      { seed: 8, numRuns: 40 },
    ),
  );
});
