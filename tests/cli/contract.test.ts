// What scripts rely on: the commands, their JSON fields, the exit statuses and the global flags.
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { addReleases } from '../runs/night/fixture.js';
import { checkout, createSandbox, sandbox } from '../support/sandbox.js';

const [text, number, list, flag] = [String, Number, Array, Boolean].map((type) => expect.any(type));
const some = (fields) => expect.arrayContaining([expect.objectContaining(fields)]);
const READ = {
  files: number,
  bytes: number,
  conversations: number,
  prompts: number,
  commands: number,
  skippedLines: 0,
};
const LOOP = join(checkout, 'examples/loops/commands-only.yaml');

const skill = (name, status = 'active') =>
  `---\nname: ${name}\ndescription: Renew the TLS certificates of the mail server.\nauthor: auto\nstatus: ${status}\n` +
  'created: 2025-06-01\n---\n\nRun `certbot renew`, then `make reload-mail`.\n';

/** Path → content of everything under `root`. */
function filesIn(root) {
  const contentOf = (entry, path) =>
    entry.isSymbolicLink() ? readlinkSync(path) : entry.isFile() ? readFileSync(path, 'latin1') : 'a folder';
  return Object.fromEntries(
    readdirSync(root, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(root, path), contentOf(entry, path)];
    }),
  );
}

/** Runs each line with `--json`, two at a time. Parsing fails unless stdout is exactly one value. */
async function runAll(box, lines, ...flags) {
  const results = {};
  const queue = [...lines];
  const worker = async () => {
    for (let line = queue.shift(); line; line = queue.shift()) {
      const { exitCode, stdout, stderr } = await box.harvest([...line.split(' '), ...flags, '--json']);
      expect(stderr, line).not.toMatch(/^\s+at .*:\d+:\d+/m);
      expect(() => JSON.parse(stdout), line).not.toThrow();
      results[line] = { exitCode, json: JSON.parse(stdout) };
    }
  };
  await Promise.all([worker(), worker()]);
  return results;
}

const each = (lines, value) => Object.fromEntries(lines.map((line) => [line, value]));
const done = (json) => ({ exitCode: 0, json });

it('gives examples in the help of every command', () => {
  const all = (command) => [command, ...command.commands.flatMap(all)];
  const helpOf = (command) => {
    let help = '';
    command.configureOutput({ writeOut: (part) => (help += part) }).outputHelp();
    return help;
  };
  const bare = all(createProgram()).filter((command) => !/\nExamples:\n {2}harvest /.test(helpOf(command)));
  expect(bare.map((command) => command.name())).toEqual([]);
});

describe('with no state', () => {
  it('answers with every field in place, and a dry run creates nothing', async () => {
    const box = sandbox();
    const before = filesIn(box.root);
    const expected = {
      scan: done({ read: READ, candidates: [] }),
      '--now': done({ read: READ, published: [], waiting: [], refused: [], model: { calls: 0, costUsd: 0 } }),
      list: done({ skills: [] }),
      review: done({ proposals: [] }),
      curate: done({ stale: [], archived: [], revived: [], proposals: [] }),
      duplicates: done({ pairs: [] }),
      status: done({ healthy: true }),
      logs: { exitCode: 0 },
      doctor: { exitCode: 1, json: { checks: some({ name: 'logs', ok: false, fix: text }) } },
      replay: done({ repeats: 0, forewarned: 0, hinted: 0, wrongHints: 0 }),
      bench: done({ cases: [] }),
      'profile list': done({ entries: [] }),
      'init --yes --no-service': done({ service: null }),
      uninstall: { exitCode: 0 },
    };
    expect(await runAll(box, Object.keys(expected), '--dry-run')).toMatchObject(expected);
    expect(filesIn(box.root)).toEqual(before);
  });

  it('exits with 1 on a failure and 2 on wrong usage or settings, with the cause as JSON', async () => {
    const box = sandbox();
    const failing = ['why nonesuch', 'restore nonesuch', 'undo', 'loop resume'];
    const wrong = ['scna', 'scan --nope', 'scan --as-of 01/02/2026', 'why', 'loop', 'accept', 'loop check none.yaml'];
    const error = expect.stringMatching(/^(?!error:)\w.+/);
    expect(await runAll(box, [...failing, ...wrong])).toEqual({
      ...each(failing, { exitCode: 1, json: { error } }),
      ...each(wrong, { exitCode: 2, json: { error } }),
    });
    box.write(join(box.state, 'config.yaml'), 'wrtier: offline\n');
    expect((await runAll(box, ['scan'])).scan).toEqual({
      exitCode: 2,
      json: { error: expect.stringMatching(/config\.yaml:1: wrtier: unknown key; the keys here are .*writer/) },
    });
  });
});

describe('with logs, a library, a draft and a proposal', () => {
  const box = createSandbox();
  const made = {};
  afterAll(box.remove);
  beforeAll(async () => {
    addReleases(box, 0, 7);
    for (const name of ['renew-certs', 'renew-tls']) box.write(join(box.library, name, 'SKILL.md'), skill(name));
    box.write(join(box.library, '.archive/old/SKILL.md'), skill('old', 'archived'));
    box.write('repository/.git/HEAD', 'ref: refs/heads/main\n');
    made.night = await box.json(['--now', '--writer', 'offline']);
    made.curation = await box.json(['curate']);
    [made.candidate] = (await box.json(['scan'])).candidates;
    await box.json(['profile', 'add', 'expertise', 'chess']);
  });

  it('has the fields that are promised', async () => {
    const { night, curation, candidate } = made;
    expect(night).toMatchObject({ read: { ...READ, conversations: 7 }, waiting: [{ name: text }] });
    expect(curation).toMatchObject({
      // Their clocks start with this curation, however old they are.
      stale: [],
      proposals: some({ id: text, kind: 'merge', skills: ['renew-certs', 'renew-tls'] }),
    });
    expect(candidate).toMatchObject({
      id: text,
      kind: text,
      title: text,
      steps: list,
      occurrences: 7,
      conversations: 7,
      ready: true,
    });
    const expected = {
      list: done({
        skills: some({ name: 'old', status: 'archived', path: text, builtIn: false, uses: 0, lastUsed: null }),
      }),
      [`why ${night.waiting[0].name}`]: done({ evidence: some({ conversation: text, at: text }) }),
      duplicates: done({ pairs: some({ a: 'renew-certs', b: 'renew-tls', score: number, duplicate: true }) }),
      doctor: { json: { checks: some({ name: text, ok: flag, fix: text }) } },
      bench: done({ cases: some({ id: text, status: expect.stringMatching(/^(pass|fail|skipped)$/) }) }),
      'profile list': done({ entries: some({ section: 'expertise', text: 'chess', weight: number }) }),
      [`loop run ${LOOP}`]: done({ stoppedBy: 'goal', iterations: 3, trail: text }),
      'route renew the certificates': { exitCode: 0 },
      'service print --for launchd': { exitCode: 0 },
    };
    expect(await runAll(box, Object.keys(expected))).toMatchObject(expected);
  });

  it('changes nothing in a dry run of any command', async () => {
    const merge = made.curation.proposals.find(({ kind }) => kind === 'merge').id;
    addReleases(box, 7, 8);
    const before = filesIn(box.root);
    const lines = [
      ...['scan', '--now', 'curate --as-of 2030-01-01', 'accept --all', `accept ${merge}`],
      ...['reject renew-tls', 'pin renew-tls', 'restore old', 'undo', 'review', 'bench', 'dashboard --out page.html'],
      ...['init --yes --no-service', 'daemon', 'pause', 'resume', 'service install --for systemd'],
      ...['forget field-notes --yes', 'uninstall --purge', 'profile add likes tea', 'profile forget chess', 'link'],
      ...['export team renew-tls', 'promote renew-tls --to repository', `loop run ${LOOP}`],
    ];
    expect(await runAll(box, lines, '--dry-run')).toMatchObject(each(lines, { exitCode: 0 }));
    expect(filesIn(box.root)).toEqual(before);
  });
});

describe('the global flags', () => {
  it('let a draft be rehearsed', async () => {
    const box = sandbox();
    addReleases(box, 0, 4);
    const [{ id }] = (await box.json(['scan'])).candidates;
    const before = filesIn(box.root);
    expect((await box.json(['--dry-run', '--writer', 'offline', 'draft', id])).waiting).toHaveLength(1);
    expect(filesIn(box.root)).toEqual(before);
  });

  it('mean the same before and after the command: --as-of hides later events, and --logs replaces the usual ones', async () => {
    const box = sandbox();
    addReleases(box, 0, 7);
    addReleases({ logs: join(box.root, 'exports') }, 0, 4);
    const counts = async (args) => JSON.parse((await box.harvest(args)).stdout).candidates[0].occurrences;
    expect(await counts(['--json', 'scan'])).toBe(7);
    expect(await counts(['--as-of', '2026-01-20', '--json', 'scan'])).toBe(4);
    expect(await counts(['scan', '--json', '--as-of', '2026-01-20'])).toBe(4);
    expect(await counts(['--logs', 'exports', 'scan', '--json'])).toBe(4);
  });

  it('keep to the library that is named, and show in status the runs up to --as-of', async () => {
    const box = sandbox();
    addReleases(box, 0, 7);
    const { waiting } = await box.json(['--library', 'mine', '--now', '--as-of', '2026-03-01']);
    expect((await box.json(['list', '--library', 'mine'])).skills).toEqual(some({ name: waiting[0].name }));
    expect(existsSync(box.library)).toBe(false);
    const lastSuccess = async (...flags) => (await box.json(['status', ...flags])).harvest.lastSuccess;
    expect(await lastSuccess('--as-of', '2026-03-02')).toMatch(/^2026-03-01/);
    expect(await lastSuccess('--as-of', '2026-02-28')).toBeNull();
    expect(await lastSuccess()).toBeNull();
  });

  it('let list count uses in logs that no run has read, and store none of them', async () => {
    const box = sandbox();
    box.write(join(box.library, 'renew-tls/SKILL.md'), skill('renew-tls'));
    addReleases(box, 0, 2, (talk) => talk.skill('auto:renew-tls'));
    expect((await box.json(['list'])).skills).toMatchObject([{ uses: 2 }]);
    expect((await box.json(['scan'])).read.conversations).toBe(2);
  });
});
