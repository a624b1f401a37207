import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Pace } from '../../src/daemon/pace.js';
import { freshNominations } from '../../src/learn/nominations.js';
import { readLibrary } from '../../src/library/library.js';
import { readLogs } from '../../src/logs/ingest.js';
import { afterConversation } from '../../src/runs/night/after-conversation.js';
import { curate } from '../../src/runs/weekly.js';
import { night } from '../runs/night/fixture.js';
import { DAY, naming, reviewing, START, talks } from '../support/history.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';

const JOBS = ['feed', 'atlas', 'ledger', 'mailer', 'quota'];
const nominating = (job) => (talk) =>
  talk
    .run(`./tools/${job}-prepare.sh --all`, 'done')
    .run(`make ${job}`, 'done')
    .skill(
      'auto:remember',
      '~/.claude/skills/auto/remember',
      `Run \`./tools/${job}-prepare.sh --all\` before making the ${job}.`,
    );

async function settled(box, day, options = { writer: 'offline' }) {
  const context = await box.context({ asOf: START + day * DAY + DAY / 2 });
  await readLogs(context);
  return afterConversation(context, options);
}

describe('nominations', () => {
  it('are written from one occurrence, once, and other jobs are left to the night', async () => {
    const box = sandbox();
    talks(box, 5, (talk) => talk.fail('npm test', 'npm error Missing script: test').run('npm run check'));
    expect(await settled(box, 6)).toBeUndefined();
    talks(box, 1, nominating('feed'));
    const { waiting } = await settled(box, 6);
    expect(waiting.map(({ path }) => box.read(path))).toEqual([
      expect.stringContaining('./tools/feed-prepare.sh --all'),
    ]);
    expect(await settled(box, 6)).toBeUndefined();
  });

  it('wait until their conversation has gone quiet, but not for the others', async () => {
    const box = sandbox();
    talks(box, 1, nominating('feed'));
    const context = await box.context();
    await readLogs(context);
    const { at } = context.db.get('SELECT ended_at AS at FROM conversations');
    expect([5000, 40_000].map((ms) => freshNominations({ ...context, now: () => at + ms }).length)).toEqual([0, 1]);
    const pace = new Pace();
    pace.settleNow();
    pace.noteChange(1000);
    expect([pace.takeSettled(1001), pace.takeSettled(1002)]).toEqual([true, false]);
  });

  it('go through the gates', async () => {
    const box = sandbox();
    talks(box, 1, nominating('feed'));
    const advice = 'Run `./tools/feed-prepare.sh --force` first.';
    const survey = naming({ kind: 'workflow', about: 'nominated', advice, trigger: { on: 'start' } });
    const model = scriptedModel({ survey, revise: { lessons: [] }, review: reviewing() });
    expect(await settled(box, 1, { model })).toMatchObject({
      published: [],
      refused: [{ reason: expect.stringMatching(/^grounding/) }],
    });
  });

  it("are the person's own when typed: published at once, with no model, evidence or limit", async () => {
    const box = sandbox();
    box.configure({ limits: { nominations: 0 } });
    const rule = 'Always run `make never-seen` before a release.';
    talks(box, 1, (talk) => talk.slash('auto:remember', '~/.claude/skills/auto/remember', rule));
    const model = scriptedModel({});
    const { published } = await settled(box, 1, { model });
    expect(box.read(published[0].path)).toMatch(/- Always run `make never-seen` before a release\. <!--.*by: "person"/);
    expect(model.requests).toEqual([]);
  });

  it('are at most 3 a day, with the night included', async () => {
    const box = sandbox();
    for (const job of JOBS) talks(box, 1, nominating(job));
    const first = await settled(box, 5);
    expect([first.waiting[0].lessons.length, first.postponed.length]).toEqual([3, 2]);
    expect((await night(box, undefined, { asOf: START + 6 * DAY })).postponed).toHaveLength(2);
    expect((await night(box, undefined, { asOf: START + 7 * DAY })).postponed).toHaveLength(0);
  });
});

describe('built-in skills', () => {
  it('are listed as such, and outlast a year without a use', async () => {
    const box = sandbox();
    talks(box, 60);
    await night(box, undefined, { asOf: START });
    const context = await box.context({ asOf: START + 400 * DAY });
    expect(await curate(context, undefined)).toMatchObject({ moves: [], proposals: [] });
    expect((await box.json(['list'])).skills).toMatchObject([
      { name: 'design-loop', builtIn: true, status: 'active', hidden: true },
      { name: 'remember', builtIn: true, status: 'active', hidden: false },
    ]);
  });

  it('follow the setting, and never overwrite an edit', async () => {
    const box = sandbox();
    await night(box, undefined, { asOf: START });
    const path = join(box.library, 'remember/SKILL.md');
    box.write(path, `${box.read(path)}\nMine.\n`);
    box.configure({ library: { builtIn: [] } });
    const { context } = await night(box, undefined, { asOf: START });
    expect(readLibrary(context).skills.map(({ name }) => name)).toEqual(['remember']);
    expect([box.read(path).endsWith('Mine.\n'), existsSync(join(box.library, 'design-loop'))]).toEqual([true, false]);
  });
});
