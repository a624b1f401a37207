import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { createProgram } from '../../src/cli/program.js';
import { createSandbox, sandbox } from '../support/sandbox.js';
import { NEXT_DAY, pinned, unpackRelease } from './unpack.js';

const THEIRS = ['print-labels', 'sync-distributor-feed', 'rebuild-search'];
const bytesOf = (box) => THEIRS.map((name) => readFileSync(join(box.library, name, 'SKILL.md'), 'latin1'));
const statuses = ({ skills }) =>
  Object.fromEntries(skills.filter(({ builtIn }) => !builtIn).map(({ name, status }) => [name, status]));
const STATUSES = {
  'add-migration': 'active',
  'bookshop-lessons': 'active',
  'import-supplier-prices': 'stale',
  'print-labels': 'active',
  'publish-site': 'active',
  'rebuild-search': 'active',
  'reconcile-stocktake': 'archived',
  'sync-distributor-feed': 'active',
  'till-lessons': 'active',
  'translate-catalog': 'draft',
};

describe("the release's contract", () => {
  it('keeps every command and flag', () => {
    const spelling = (flags) => flags.replace(/<.*>/, '<value>');
    const usage = (command, name) => [
      [name, command.options.map(({ flags }) => spelling(flags))],
      ...command.commands.flatMap((each) => usage(each, `${name} ${each.name()}`)),
    ];
    const released = Object.entries(parse(pinned('commands.yaml')));
    expect(Object.fromEntries(usage(createProgram(), 'harvest'))).toMatchObject(
      Object.fromEntries(released.map(([name, flags]) => [name, expect.arrayContaining(flags.map(spelling))])),
    );
  });

  it('takes every documented setting', async () => {
    const box = sandbox();
    box.write(join(box.state, 'config.yaml'), pinned('settings.yaml'));
    const withoutUnset = JSON.parse(JSON.stringify(parse(pinned('settings.yaml')), (_, value) => value ?? undefined));
    expect((await box.context()).settings).toMatchObject(withoutUnset);
  });

  describe('keeps the documented JSON fields', () => {
    const box = createSandbox();
    beforeAll(() => void unpackRelease(box));
    afterAll(box.remove);
    const fieldAt = (json, path) => path.split('.').reduce((value, key) => step(value, key), json);
    const step = (value, key) => (key.endsWith('[]') ? value?.[key.slice(0, -2)]?.[0] : value?.[key]);

    it.each(Object.entries(parse(pinned('json-fields.yaml'))))('of %s', async (line, fields) => {
      const json = JSON.parse((await box.harvest([...line.split(' '), '--dry-run', '--json'])).stdout);
      expect(fields.split(' ').filter((path) => fieldAt(json, path) === undefined)).toEqual([]);
    });
  });
});

describe("the release's state", () => {
  const opened = (options) => {
    const box = unpackRelease(sandbox(), options);
    return { box, before: bytesOf(box), run: (line) => box.json([...line.split(' '), '--as-of', NEXT_DAY]) };
  };

  it('is listed, explained and reviewed as it was left, with the logs gone', async () => {
    const { box, before, run } = opened({ logs: false });
    const listed = await run('list');
    expect(statuses(listed)).toEqual(STATUSES);
    expect(listed).toMatchObject({ missing: [], problems: [] });
    expect(listed.skills.find(({ name }) => name === 'add-migration')).toMatchObject({ uses: 13, project: 'bookshop' });
    expect(listed.skills.filter((skill) => skill.pinned).map(({ name }) => name)).toEqual(['rebuild-search']);
    for (const name of ['add-migration', 'bookshop-lessons', 'till-lessons']) {
      expect((await run(`why ${name}`)).evidence.length, name).toBeGreaterThan(2);
    }
    expect((await run('review')).proposals.map(({ kind }) => kind).sort()).toEqual(['draft', 'merge', 'revision']);
    expect((await run('profile list')).entries).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ section: 'expertise', text: 'bookkeeping' }),
        expect.objectContaining({ section: 'private', text: 'Acme Books', standIn: '<client>' }),
      ]),
    );
    expect(bytesOf(box)).toEqual(before);
  });

  it('goes through a night and a curation with nothing counted twice, written again or overwritten', async () => {
    const { box, before, run } = opened();
    const night = await run('--now --writer offline');
    expect(night).toMatchObject({ read: { conversations: 0 }, published: [] });
    expect(JSON.stringify(night.waiting)).not.toMatch(/invoice/);
    expect(await run('curate')).toMatchObject({ stale: [], archived: [] });
    expect(statuses(await run('list'))).toMatchObject(STATUSES);
    const { candidates } = await run('scan --all');
    expect(candidates.find(({ title }) => /audit/.test(title))).toMatchObject({ conversations: 4 });
    expect(candidates.find(({ title }) => /ISO/.test(title))).toMatchObject({ conversations: 2 });
    expect(existsSync(join(box.home, 'code/bookshop/.claude/skills/bookshop-lessons/SKILL.md'))).toBe(true);
    expect(bytesOf(box)).toEqual(before);
  });

  it('lets a draft and a proposal be accepted, a skill restored, and each of these undone', async () => {
    const { box, before, run } = opened({ logs: false });
    await run('accept translate-catalog revision-e07bb7');
    await run('restore reconcile-stocktake');
    expect(statuses(await run('list'))).toMatchObject({
      'translate-catalog': 'active',
      'reconcile-stocktake': 'active',
    });
    expect(bytesOf(box)[0]).toMatch(/wait a minute.*bin\/unlock.*Ask before printing/s);
    for (const name of ['translate-catalog', 'print-labels', 'reconcile-stocktake']) await run(`undo ${name}`);
    expect(statuses(await run('list'))).toEqual(STATUSES);
    expect(bytesOf(box)).toEqual(before);
  });

  it("undoes the release's own changes, and resumes its loop where it paused", async () => {
    const { box, run } = opened({ logs: false });
    await run('undo send-invoices');
    expect(statuses(await run('list'))['send-invoices']).toBe('active');
    box.write('home/code/depot/go', '');
    expect(await box.json(['loop', 'resume'])).toMatchObject({ stoppedBy: 'goal', iterations: 1, resumable: false });
    expect(box.read('home/code/depot/shelves.log')).toBe('opened\n');
  });
});
