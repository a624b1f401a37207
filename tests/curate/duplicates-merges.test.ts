import { describe, expect, it } from 'vitest';
import { findMerges } from '../../src/curate/duplicates/merges.js';
import { ModelFailure } from '../../src/model/failure.js';
import { migrate, publish, release, skillFile, writeSkills } from '../common/skills.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';

const candidate = (skill, more = {}) => ({ ...skill, text: skillFile(skill), uses: 0, ...more });
const skills = [candidate(release, { uses: 3 }), candidate(publish), candidate(migrate)];
const unsettled = () => false;
const merged = { description: release.description, body: `${release.body}- Tags are pushed: \`git push --tags\`\n` };
const same = { sameJob: true, reason: 'Both publish to npm.', ...merged };
const different = { sameJob: false, reason: 'One is for betas.', description: '', body: '' };
const review = { verdict: 'pass', problems: [] };
const purposes = (model) => model.requests.map(({ purpose }) => purpose);

async function setUp(library = skills) {
  const box = sandbox();
  writeSkills(box, box.library, library);
  const said = [];
  return { said, context: await box.context({ reporter: { say: (message) => said.push(message), progress() {} } }) };
}

describe('findMerges', () => {
  it('proposes on the score alone without a model, keeping the skill that is used more', async () => {
    const { context } = await setUp();
    const merges = await findMerges(context, skills, undefined, unsettled);
    expect(merges).toMatchObject([{ keep: release, drop: publish }]);
    expect(merges[0].merged).toBeUndefined();
  });

  it('leaves alone a settled pair, and skills of different projects', async () => {
    const { context } = await setUp();
    const model = scriptedModel([same]);
    expect(await findMerges(context, skills, model, () => true)).toEqual([]);
    const apart = [candidate(release, { project: 'shop' }), candidate(publish, { project: 'blog' })];
    expect(await findMerges(context, apart, model, unsettled)).toEqual([]);
    expect(model.requests).toEqual([]);
  });

  it('has the model write the merged skill and another call review it, once', async () => {
    const { context } = await setUp();
    const model = scriptedModel({ merge: same, review });
    const merges = await findMerges(context, skills, model, unsettled);
    expect(merges).toMatchObject([{ keep: release, drop: publish, reason: 'Both publish to npm.', merged }]);
    expect(await findMerges(context, skills.toReversed(), model, unsettled)).toMatchObject([{ merged }]);
    expect(purposes(model)).toEqual(['merge', 'review']);
  });

  it('remembers a no until either skill changes, with or without a model', async () => {
    const { context } = await setUp();
    const model = scriptedModel([different]);
    for (const asked of [model, model, undefined])
      expect(await findMerges(context, skills, asked, unsettled)).toEqual([]);
    expect(model.requests).toHaveLength(1);
    await findMerges(context, [skills[0], candidate({ ...publish, body: `${publish.body}More.` })], model, unsettled);
    expect(model.requests).toHaveLength(2);
  });

  it('sends back a merge with an invented command, and gives up after two revisions', async () => {
    const { context, said } = await setUp();
    const model = scriptedModel({ merge: { ...same, body: `${release.body}\n\`\`\`sh\npnpm run invented\n\`\`\`\n` } });
    expect(await findMerges(context, skills, model, unsettled)).toEqual([]);
    expect(purposes(model)).toEqual(['merge', 'merge', 'merge']);
    expect(model.requests[1].prompt).toMatch(/<problems>\n.*pnpm run invented/);
    expect(said).toEqual([expect.stringContaining('no merge of them passed the gates')]);
  });

  it('merges two of a family of three at a time', async () => {
    const family = [...skills, candidate({ ...release, name: 'shop-release' })];
    const { context } = await setUp(family);
    expect(await findMerges(context, family, scriptedModel({ merge: same, review }), unsettled)).toHaveLength(1);
  });

  it.each([
    ['the review breaks', () => scriptedModel({ merge: same, review: new ModelFailure('overloaded', 'Overloaded.') })],
    ['there is no room for the review', () => scriptedModel({ merge: same, review }, { calls: 1 })],
  ])('proposes nothing when %s, and asks again next time', async (_, failing) => {
    const { context, said } = await setUp();
    expect(await findMerges(context, skills, failing(), unsettled)).toEqual([]);
    expect(said).toEqual([expect.stringContaining('were not compared')]);
    expect(await findMerges(context, skills, scriptedModel({ merge: same, review }), unsettled)).toHaveLength(1);
  });
});
