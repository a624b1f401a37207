import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { listingBudget } from '../../../src/curate/listing.js';
import { addSkill } from '../../../src/library/publish.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { checkDelivery } from '../../../src/runs/setup/doctor/delivery.js';
import { gatherStatus } from '../../../src/runs/setup/status.js';
import { routine } from '../../support/daemon.js';
import { hasClaude, skillListing } from '../../support/real-claude.js';
import { sandbox } from '../../support/sandbox.js';

const SKILL = { name: 'ship', description: 'Ships.', body: 'Go.', project: null, job: 'j', kind: 'job' };

async function published() {
  const box = sandbox();
  const till = join(box.home, 'till');
  execaSync('git', ['init', '-q', till], { env: box.env });
  routine('one', { cwd: till }).save(box.logs);
  const context = await box.context();
  await readLogs(context);
  const { path } = await addSkill(context, { ...SKILL, project: 'till' }, []);
  /** What `doctor` fails on, which `status` must name too. */
  const failures = async () => {
    const failed = (await checkDelivery(context)).filter(({ ok }) => !ok);
    expect((await gatherStatus(context)).problems).toHaveLength(failed.length);
    return Object.fromEntries(failed.map(({ name, detail, fix }) => [name, `${detail} | ${fix}`]));
  };
  expect(await failures()).toEqual({});
  return { box, context, till, path, failures };
}

describe('status and doctor', () => {
  it("see disableAllHooks in the person's settings or a project's, by Claude Code's order, and a broken hooks file", async () => {
    const { box, till, failures } = await published();
    const personal = box.write('home/.claude/settings.json', '\uFEFF{"disableAllHooks":true}\r\n');
    expect(await failures()).toEqual({ hooks: expect.stringContaining(personal) });
    rmSync(personal);
    const shared = box.write(join(till, '.claude/settings.json'), '{"disableAllHooks":true}');
    expect(await failures()).toEqual({ hooks: expect.stringContaining(shared) });
    box.write(join(till, '.claude/settings.local.json'), '{"disableAllHooks":false}');
    expect(await failures()).toEqual({});
    box.write(join(box.library, 'hooks/hooks.json'), '{"hooks":');
    expect(await failures()).toEqual({ hooks: expect.stringContaining('not valid JSON') });
  });

  it('see a link that is missing, dangling or leads elsewhere, and the cure cures', async () => {
    const { box, till, failures } = await published();
    const link = join(till, '.claude/skills/ship');
    for (const target of [box.bin, join(box.root, 'gone'), undefined]) {
      rmSync(link);
      if (target) symlinkSync(target, link);
      expect(await failures()).toEqual({ links: expect.stringContaining(link) });
    }
    await box.json(['curate']);
    expect(await failures()).toEqual({});
  });

  it("see that a newly installed OpenCode would load a project's skill everywhere, and the cure cures", async () => {
    const { box, failures } = await published();
    box.write('home/.config/opencode/opencode.json', '{}');
    expect(await failures()).toEqual({ opencode: expect.stringContaining('1 skill where it should not') });
    await box.json(['curate']);
    expect(await failures()).toEqual({});
  });

  it("give a sync's own cure for what it left half written", async () => {
    const { box, failures } = await published();
    box.write(join(box.library, '.machines/laptop-1.json'), '{');
    expect(await failures()).toEqual({ library: expect.stringContaining('Let the sync finish') });
  });

  it('see a tag with a mistake, and a skill that is gone, which restore puts back', async () => {
    const { box, path, failures } = await published();
    box.write(path, `${box.read(path)}\n- Use pnpm. <!-- lesson c1a2b3c4 {befroe: [make]} -->\n`);
    expect(await failures()).toEqual({ lessons: expect.stringMatching(/SKILL\.md, line \d+/) });
    rmSync(join(path, '..'), { recursive: true });
    expect((await failures()).library).toContain('harvest restore');
    await box.json(['restore', 'ship']);
    expect(await failures()).toEqual({});
  });

  it.skipIf(!hasClaude)('see the descriptions that a 200K model loses, and the cure brings them back', async () => {
    const { box, context, till, failures } = await published();
    const names = Array.from({ length: 12 }, (_, index) => `job-${index}`);
    for (const name of names) await addSkill(context, { ...SKILL, name, description: 'Does a job. '.repeat(17) }, []);
    const configure = (env) =>
      box.write('home/.claude/settings.json', JSON.stringify({ model: 'claude-haiku-4-5', env }));
    const bare = async () => Object.entries(await skillListing(box, till)).filter(([, description]) => !description);
    configure({});
    const [, name, value] = /"(\w+)": "(\d+)"/.exec((await failures())['listing-room']);
    expect(await bare()).not.toEqual([]);
    configure({ [name]: value });
    expect([await failures(), await bare()]).toEqual([{}, []]);
  });
});

it.each([
  [{}, {}, 30_000],
  [{ model: 'haiku' }, {}, 30_000],
  [{ model: 'claude-opus-4-7' }, {}, 30_000],
  [{ model: 'claude-opus-4-20250514' }, {}, 8000],
  [{ model: 'claude-sonnet-4-5[1m]' }, {}, 40_000],
  [{ model: 'opus' }, { ANTHROPIC_MODEL: 'us.anthropic.claude-sonnet-4-6' }, 8000],
  [{ model: 'sonnet', env: { ANTHROPIC_DEFAULT_SONNET_MODEL: 'claude-sonnet-4-5@20250929' } }, {}, 8000],
  [{ model: 'claude-haiku-4-5', skillListingBudgetFraction: 0.02 }, {}, 16_000],
  [{}, { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' }, 6000],
])('takes the listing budget of %j with %j to be %i', async (settings, env, budget) => {
  const box = sandbox(env);
  box.write('home/.claude/settings.json', JSON.stringify(settings));
  expect(listingBudget(await box.context())).toBe(budget);
});
