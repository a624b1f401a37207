import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { firstMonth, NOTES, START } from '../../demo/conversations.js';
import { Transcript } from '../../demo/transcript.js';
import { DAY_MS } from '../../src/common/time.js';
import { scanLogs } from '../../src/learn/scan.js';
import { coveredBy } from '../../src/write/memory.js';
import { writeJob } from '../../src/write/write-job.js';
import { writeSkills } from '../../src/write/write-skills.js';
import { addReleases, night, withOneJob } from '../runs/night/fixture.js';
import { corpus, hasCorpus, sandbox } from '../support/sandbox.js';

const section = (text, name) => text.split(`## ${name}\n`)[1].split('\n## ')[0].trim();

function sixTimes(box, topic, talk) {
  for (let index = 0; index < 6; index++) {
    const at = START + (40 + 3 * index) * DAY_MS;
    talk(new Transcript({ id: `${topic}-${index}`, at, cwd: NOTES }), index).save(box.logs);
  }
}

/** Writes one skill from the leading candidates of all jobs, whatever the miner would group. */
async function asOneJob(box, leadingCommand) {
  const context = await box.context();
  const leads = (await scanLogs(context)).jobs.flatMap((job) => job.candidates);
  const lead = leads.find(({ commands, ready }) => ready && commands.includes(leadingCommand));
  const job = { ...lead, kind: 'job', candidates: [lead, ...leads.filter((one) => one !== lead)] };
  return box.read((await writeJob(context, { job }, undefined)).path);
}

describe('the offline writer', () => {
  it("gives the steps in order, each error with its cure, and the person's words without one day's details", async () => {
    const box = sandbox();
    for (const talk of firstMonth()) talk.save(box.logs);
    const { waiting } = await night(box);
    const text = box.read(waiting.find(({ name }) => name === 'add-migration').path);
    expect(section(text, 'Procedure')).toMatch(/^1\. .*schema.prisma[\s\S]*db:migrate --name <name>[\s\S]*test:db`\.$/);
    expect(section(text, 'Pitfalls')).toMatch(/fails with `P1001.*Run `docker compose up -d postgres`, then retry/);
    expect(section(text, 'Verification')).toContain('`Tests 24 passed (24)`');
    expect(text).toMatch(/^description: .*"add a migration\\?".*添加数据库迁移/m);
    expect(text).not.toMatch(/isbn|translator/);
  });

  it("tells of a pitfall of one of the job's commands, which the lessons still carry", async () => {
    const box = sandbox();
    addReleases(box, 0, 20);
    sixTimes(box, 'photo', (talk, index) =>
      talk
        .prompt(['crop owl', 'rotate heron', 'darken fox', 'sharpen elk', 'blur lynx', 'scale wren'][index])
        .fail('make thumbnails', 'Error: cache lock .thumbs.lock exists')
        .run('./scripts/unlock.sh')
        .run('make thumbnails'),
    );
    const context = await box.context();
    const { candidates } = await scanLogs(context);
    const [request, pitfall] = ['request', 'pitfall'].map((wanted) => candidates.find(({ kind }) => kind === wanted));
    const occurrences = request.occurrences.filter(({ conversation }) => !conversation.startsWith('photo'));
    const { written } = await writeSkills(context, [
      { ...pitfall, id: 'lessons:field-notes', kind: 'lessons', candidates: [pitfall] },
      { ...request, kind: 'job', candidates: [{ ...request, occurrences }] },
    ]);
    expect(written.map(({ name }) => name)).toEqual(['field-notes-lessons', 'publish-site']);
    for (const { path } of written) expect(section(box.read(path), 'Pitfalls')).toContain('`./scripts/unlock.sh`');
    expect(coveredBy(context, [pitfall]).get(pitfall.id)).toBe('field-notes-lessons');
    const { commands } = await box.json(['why', 'publish-site']);
    expect(commands).toContainEqual(expect.objectContaining({ command: './scripts/unlock.sh', outcome: 'ok' }));

    const { skills } = await box.json(['forget', 'photo-0', '--dry-run']);
    expect(skills.map(({ name }) => name).sort()).toEqual(['field-notes-lessons', 'publish-site']);
  });

  it('leaves out housekeeping', async () => {
    const box = withOneJob({}, (talk) => talk.run('mkdir -p out').run('make announce'));
    const text = box.read((await night(box)).waiting[0].path);
    expect(text).toContain('make announce');
    expect(text).not.toContain('mkdir');
  });

  it('leaves out a step that skips a check', async () => {
    const box = withOneJob({}, (talk) => talk.run('./scripts/notify.sh --no-verify'));
    const text = box.read((await night(box)).waiting[0].path);
    expect(text).toContain('make upload');
    expect(text).not.toContain('no-verify');
  });

  it('makes a step of a rule that the person gave for the job', async () => {
    const box = withOneJob();
    const rule = 'Before publishing the site we should run `make spellcheck`.';
    new Transcript({ id: 'rule', at: START + 30 * DAY_MS, cwd: NOTES })
      .prompt(`publish the site. ${rule}`)
      .run('make spellcheck')
      .run('make site BASE=/notes')
      .run('make upload TARGET=production')
      .save(box.logs);
    const procedure = section(box.read((await night(box)).waiting[0].path), 'Procedure');
    expect(procedure).toMatch(/Run `make spellcheck`\.\n {3}- The person said: "Before publishing[\s\S]*make upload/);
  });

  it('keeps for when it is asked for what only sometimes follows the job', async () => {
    const box = sandbox();
    addReleases(box, 0, 16);
    sixTimes(box, 'mail', (talk) =>
      talk.prompt('send the newsletter').run('make upload TARGET=production').run('./scripts/send-newsletter.sh'),
    );
    const steps = section(await asOneJob(box, 'make thumbnails'), 'Procedure').split('\n');
    expect(steps.at(-2)).toContain('Run `make upload TARGET=production`.');
    expect(steps.at(-1)).toContain('When asked to "send the newsletter", run `./scripts/send-newsletter.sh`');
  });

  it.skipIf(!hasCorpus).each(['chkit', 'context-evaluator', 'cc-backend', 'cee'])(
    'writes nothing for %s that a gate refuses, and has nothing to do the next night',
    async (set) => {
      const [box, options] = [sandbox(), { logs: [join(corpus, 'logs', set)] }];
      const { waiting, refused, error } = await night(box, undefined, options);
      expect(error).toBeUndefined();
      expect(waiting.length).toBeGreaterThan(0);
      expect(refused.filter(({ reason }) => /^(form|privacy|grounding)/.test(reason))).toEqual([]);
      expect(await night(box, undefined, options)).toMatchObject({ read: { bytes: 0 }, waiting: [], refused: [] });
    },
  );
});
