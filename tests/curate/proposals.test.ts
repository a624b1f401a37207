import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decide } from '../../src/curate/proposals/decide.js';
import { applyTickedProposals, rewriteProposals } from '../../src/curate/proposals/inbox.js';
import { proposeFileEdit } from '../../src/curate/proposals/propose.js';
import { takeStock } from '../../src/curate/stock.js';
import { undo } from '../../src/library/journal.js';
import { addProposal } from '../../src/store/proposals.js';
import { listRecords } from '../../src/store/skills.js';
import { OFFLINE, snapshot, world } from '../library/support.js';

const RELEASE = {
  description: 'Release the package to the registry. Use when asked to cut a release.',
  body: '1. Bump the version with `pnpm changeset version`.\n2. Publish with `pnpm publish --access public`.',
};

function inbox(box) {
  const path = join(box.library, '.curator-proposals.md');
  return { path, text: () => box.read(path), edit: (change) => box.write(path, change(box.read(path))) };
}

const tick = (box) => (text) => text.replace(`- [ ] ${box}`, `- [x] ${box}`);

/** Two look-alikes, of which `ship` is the more used, with their merge proposed. */
async function twins() {
  const box = world();
  await box.add('release', { ...RELEASE, body: `${RELEASE.body}\n3. Push the tag.` });
  await box.add('ship', RELEASE);
  box.talk(1, (talk) => talk.skill('auto:ship').skill('auto:release').skill('auto:ship'));
  const { proposals } = await box.curate(2);
  expect(proposals).toMatchObject([{ kind: 'merge', skills: ['ship', 'release'] }]);
  return { box, file: inbox(box), id: proposals[0].id };
}

async function oneDraft() {
  const box = world();
  await box.add('one', { waits: [OFFLINE] });
  await box.on(0, rewriteProposals);
  return { box, file: inbox(box) };
}

describe('merges', () => {
  it('wait for a yes, then archive the less used skill, carry its uses over, and can be undone', async () => {
    const { box, file } = await twins();
    const before = snapshot(box.library);
    expect(file.text()).toMatch(
      /There is no merged text.*ship: 2 uses, last on 2026-01-06; release: 1 use.*-3\. Push the tag/s,
    );
    await box.curate(3);
    expect(snapshot(box.library)).toEqual(before);

    file.edit(tick('accept'));
    expect((await box.curate(4)).proposals).toEqual([]);
    expect(box.listed()).toEqual(['./ship']);
    const { skills, usesOf } = await box.on(4, takeStock);
    expect(skills.map((skill) => [skill.name, skill.status, usesOf(skill).length])).toEqual([
      ['ship', 'active', 3],
      ['release', 'archived', 0],
    ]);
    await box.on(4, undo);
    expect(snapshot(box.library)).toEqual(before);
  });

  it("with merged text, bring the other skill's side files along", async () => {
    const { box } = await twins();
    box.write(join(box.library, 'release/scripts/deep/tag.sh'), 'tag');
    const before = snapshot(box.library);
    const action = { do: 'merge', keep: 'ship', drop: 'release', content: { ...RELEASE, body: 'Merged.' } };
    const merge = { kind: 'merge', subject: 'm', skills: ['ship', 'release'], title: '', reason: '', action };
    const id = await box.on(3, ({ db }) => addProposal(db, box.library, merge, 0));
    await box.on(3, (context) => decide(context, [{ id, verdict: 'accept' }]));
    expect(box.skillText('ship')).toMatch(/Merged\.\n$/);
    expect(box.read(join(box.library, 'ship/scripts/deep/tag.sh'))).toBe('tag');
    await box.on(3, undo);
    expect(snapshot(box.library)).toEqual(before);
    expect(readdirSync(join(box.library, 'ship'))).toEqual(['SKILL.md']);
  });

  it('are never proposed again once rejected, even after an edit', async () => {
    const { box, file } = await twins();
    file.edit(tick('reject'));
    await box.curate(3);
    appendFileSync(join(box.library, 'ship/SKILL.md'), 'More.\n');
    expect((await box.curate(4)).proposals).toEqual([]);
    expect(box.listed()).toEqual(['./release', './ship']);
  });

  it('change nothing when a skill was edited since, and say so', async () => {
    const { box, file, id } = await twins();
    file.edit(tick('accept'));
    appendFileSync(join(box.library, 'release/SKILL.md'), 'More.\n');
    const before = snapshot(box.library);
    const { proposals } = await box.curate(3);
    expect(box.said).toContain(
      `Cannot accept ${id}: release has been edited since it was proposed. Nothing was changed.`,
    );
    expect(file.text()).toContain(`${id} was not applied: release has been edited`);
    expect(proposals.map((proposal) => proposal.id === id)).toEqual([false]);
    await box.curate(4);
    expect(snapshot(box.library)).toEqual(before);
  });

  it("outlast the curator's own change of status", async () => {
    const { box, id } = await twins();
    box.work(3, 9);
    expect(await box.curate(40)).toMatchObject({ moved: { ship: 'stale' }, proposals: [{ id }] });
  });
});

describe('the proposals file', () => {
  it.each([
    [
      'a capital X and CRLF',
      (text) => `\ufeff${text.replace('- [ ] accept', '- [X] accept').replaceAll('\n', '\r\n')}`,
    ],
    ['other bullets and spacing', (text) => text.replace('- [ ] accept', '  * [ x] Accept  ')],
    ['a check mark and a title on top', (text) => `# Mine\n\n${text.replace('- [ ] accept', '- [✔] accept')}`],
  ])('takes a tick with %s', async (_, change) => {
    const { box, file } = await oneDraft();
    file.edit(change);
    await box.on(1, applyTickedProposals);
    expect(box.listed()).toEqual(['./one']);
    expect(file.text()).not.toMatch(/accept|## one|On one/i);
  });

  it('does nothing when both boxes are ticked, and says so in the file too', async () => {
    const { box, file } = await oneDraft();
    file.edit((text) => tick('accept')(tick('reject')(text)));
    expect(await box.on(1, applyTickedProposals)).toEqual([]);
    expect(box.said).toEqual([expect.stringMatching(/^Both boxes of one are ticked/)]);
    expect(file.text()).toContain('- [x] accept\n- [x] reject\n\n> Both boxes');
  });

  it('keeps notes wherever they are typed, once, also after their proposal is decided', async () => {
    const { box, file } = await oneDraft();
    const notes = ['On top.', 'ask Kim', 'Under it:\n\n```\n- [ ] my own list\n```', 'In the diff.', '在最后。'];
    file.edit((text) =>
      `${notes[0]}\n${text}${notes[4]}\n`
        .replace('- [ ] reject', `- [ ] reject ${notes[1]}\n${notes[2]}`)
        .replace('+name: one', `+name: one\n${notes[3]}`),
    );
    await box.on(1, rewriteProposals);
    const once = file.text();
    await box.on(2, rewriteProposals);
    expect(file.text()).toBe(once);
    file.edit(tick('reject'));
    await box.on(3, applyTickedProposals);
    await box.on(4, rewriteProposals);
    expect(notes.map((note) => file.text().split(note).length - 1)).toEqual([1, 1, 1, 1, 1]);
    expect(await box.on(4, ({ db }) => listRecords(db, box.library)[0].rejected.reason)).toMatch(/^ask Kim/);
  });

  it("keeps a file of that name which the person's own scripts wrote", async () => {
    const box = world();
    const theirs = '## one: merge?\n- [x] accept\n';
    box.write(inbox(box).path, theirs);
    await box.add('one', { waits: [OFFLINE] });
    for (const day of [1, 2]) await box.curate(day);
    expect(inbox(box).text()).toContain(theirs);
    expect(box.listed()).toEqual([]);
  });

  it('never takes a tick for the proposal above, when a heading has been deleted', async () => {
    const { box, file } = await oneDraft();
    await box.add('two', { waits: [OFFLINE] });
    await box.on(0, rewriteProposals);
    file.edit((text) => text.replace(/## two:.*?- \[ \] accept/s, '- [x] accept'));
    expect(await box.on(1, applyTickedProposals)).toEqual([]);
  });

  it('is left alone, with a message, when it was saved as UTF-16', async () => {
    const { box, file } = await oneDraft();
    file.edit((text) => Buffer.from(tick('accept')(text), 'utf16le'));
    const saved = file.text();
    expect((await box.curate(1)).proposals).toHaveLength(1);
    expect(box.said).toContainEqual(expect.stringContaining('Save it as UTF-8'));
    expect(file.text()).toBe(saved);
  });

  it('shows the best ten and counts the rest', async () => {
    const box = world();
    for (let number = 12; number > 0; number--) await box.add(`draft-${number}`, { waits: [OFFLINE] });
    await box.on(0, rewriteProposals);
    const text = inbox(box).text();
    expect(text.match(/^## draft-\d+/gm)).toEqual(
      [12, 11, 10, 9, 8, 7, 6, 5, 4, 3].map((number) => `## draft-${number}`),
    );
    expect(text).toContain('2 more after these');
  });
});

describe("an edit to a project's instructions", () => {
  it('is made only on a yes, never by a line of its own diff, and can be undone', async () => {
    const box = world();
    const original = '\ufeff# Rules\r\n````\r\n [x] accept\r\nRun npm test.\r\n';
    const path = box.write('shop/CLAUDE.md', original);
    const edit = (text) => text.replace(' [x] accept\r\nRun npm', 'Run pnpm');
    const proposal = {
      kind: 'instructions',
      subject: path,
      skills: [],
      title: 'Mend a line',
      reason: '\n- [x] accept',
      path,
      edit,
    };
    await box.on(0, (context) => proposeFileEdit(context, proposal));
    for (const day of [1, 2]) await box.curate(day);
    expect(box.read(path)).toBe(original);
    inbox(box).edit(tick('accept'));
    await box.curate(3);
    expect(box.read(path)).toBe(edit(original));
    await box.on(3, undo);
    expect(box.read(path)).toBe(original);
  });
});
