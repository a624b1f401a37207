import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { undo } from '../../src/library/journal.js';
import { setPinned } from '../../src/library/overrule.js';
import { listJournal } from '../../src/store/journal.js';
import { killedDuring, snapshot, world } from '../library/support.js';

const HOLIDAY = { first: 140, last: 181 };
const LIBRARY = '/home/dev/.claude/skills/auto';
const ADOPTED =
  '---\r\n# by my script\r\nstatus: active # keep\r\nauthor: auto\r\ncreated: 2025-06-01\r\n---\r\nAdopted.\r\n';

/** Day of a weekly run → the change to a file at which its first attempt is killed. */
const KILLS = { 34: 2, 90: 3, 216: 1 };

function workingDay(day, talk) {
  const isMonday = day % 7 === 0;
  if (day % 7 === 2) talk.skill('auto:called');
  if (isMonday) talk.slash('auto:typed', `${LIBRARY}/typed`).run(`bash ${LIBRARY}/scripted/scripts/go.sh`);
  if (isMonday) talk.tool('Read', { file_path: `${LIBRARY}/read/SKILL.md` }, 'Read.');
  if (day === 39) talk.skill('auto:comeback');
  if (day <= 137) talk.skill('auto:dropped');
  return talk.reply('I could use auto:never, from ~/.claude/skills/auto/never/SKILL.md.');
}

it('over a year, demotes each unused skill in the right week and touches no other', async () => {
  const box = world();
  const kept = ['called', 'typed', 'scripted', 'read', 'pinned'];
  for (const name of [...kept, 'never', 'comeback', 'dropped', 'edited']) await box.add(name);
  await box.add('shelved-project', { project: 'shelved' });
  await box.on(0, (context) => setPinned(context, 'pinned', true));
  box.place('by-hand', '---\nname: by-hand\nstatus: active\ncreated: 2020-01-01\n---\nMine.\n');
  box.place('broken', '---\nauthor: auto\nstatus: [\n---\nBroken.\n');
  box.place('adopted', ADOPTED);
  box.write(join(box.library, 'never/scripts/side.bin'), Buffer.from([0, 255, 13, 10]));
  box.work(1, 4, { cwd: '/home/dev/shelved' });
  const untouchable = () => [...kept, 'by-hand', 'broken', 'shelved-project'].map(box.skillText);
  const original = untouchable();

  for (let day = 0; day < 364; day++) {
    const isAtWork = day % 7 < 5 && (day < HOLIDAY.first || day > HOLIDAY.last);
    if (isAtWork) box.talk(day, (talk) => workingDay(day, talk));
    if (day === 20 || day === 50) appendFileSync(join(box.library, 'edited/SKILL.md'), `Edited on day ${day}.\n`);
    if (day === 125) await box.add('before-holiday', { day });
    if (day % 7 !== 6) continue;

    const before = snapshot(box.library);
    if (day in KILLS) expect(await killedDuring(box, 'curate', day, KILLS[day])).toBe(true);
    await box.curate(day);
    const after = snapshot(box.library);
    const changes = (await changesInForce(box)).filter(([on]) => on === day);
    // An archiving that is undone is not made again at once.
    if (changes.length === 0 || changes.some(([, kind]) => kind === 'archive')) continue;
    for (const _ of changes) await box.on(day, undo);
    expect(snapshot(box.library)).toEqual(before);
    await box.curate(day);
    expect(snapshot(box.library)).toEqual(after);
  }

  expect((await changesInForce(box)).map((change) => change.join(' '))).toEqual([
    ...['34 stale comeback', '34 stale edited', '34 stale never', '41 stale adopted', '41 revive comeback'],
    ...['69 stale comeback', '90 archive edited', '90 archive never', '97 archive adopted', '132 archive comeback'],
    // It was idle on ten working days before the holiday. The next had none until the first week back.
    ...['160 stale before-holiday', '188 stale dropped', '216 archive before-holiday', '230 archive dropped'],
  ]);
  expect(untouchable()).toEqual(original);
  expect(box.skillText('.archive/adopted')).toBe(ADOPTED.replace('active', 'archived'));
  expect(box.skillText('.archive/edited')).toMatch(/Edited on day 20\.\nEdited on day 50\.\n$/);
  expect(snapshot(box.library)['.archive/never/scripts/side.bin']).toBe('\0\xff\r\n');
  expect(box.listed()).toEqual([...kept, 'by-hand', 'broken'].sort().map((name) => `./${name}`));
});

/** The curator's changes that are not undone, as `[day, kind, skill]`. */
async function changesInForce(box) {
  const journal = await box.on(0, ({ db }) => listJournal(db, box.library));
  return journal
    .filter(({ kind, undone }) => !undone && kind !== 'publish' && kind !== 'pin')
    .map(({ at, kind, skills }) => [Math.round((at - journal[0].at) / 86_400_000), kind, skills[0]]);
}
