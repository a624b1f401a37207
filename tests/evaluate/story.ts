import { join } from 'node:path';
import { Transcript } from '../../demo/transcript.js';
import { DAY_MS, HOUR_MS } from '../../src/common/time.js';
import { runNight } from '../../src/runs/night/night.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';

// A project whose skill runs its tests by a name that the project then changes.

export const NAME = 'verify-firmware';
export const [OLD, NEW] = ['npm run test:board', 'npm run check:board'];
export const TWIN = 'Which checks come before flashing?';

const START = Date.parse('2026-01-05T09:00Z');
const REQUESTS = ['verify the firmware', 'please verify the firmware', 'can you verify the firmware'];

export const nightOf = (day) => START + day * DAY_MS + 14 * HOUR_MS;

const STEPS = ['make image BOARD=k2', OLD, './scripts/size-report.sh build'];

export const draft = {
  name: NAME,
  description: 'Build and check the kettle firmware. Use when asked to verify the firmware.',
  body: [
    '# Verify the firmware\n\n## Procedure\n',
    ...STEPS.map((step, index) => `${index + 1}. Run \`${step}\`.`),
    '\n## Pitfalls\n\nNone seen.\n\n## Verification\n\n- The report ends in `fits in flash`.',
  ].join('\n'),
};

const idsIn = (prompt) => [...new Set(prompt.match(/\bc[0-9a-f]{7}\b/g))];

export const finding = {
  type: 'outdated-step',
  skill: NAME,
  episodes: [1],
  what: 'The test script has a new name.',
  case: { kind: 'response', prompt: 'How is a build checked?', variant: TWIN, expected: [NEW], mustNot: [OLD] },
};

export const reflection = (...failures) => ({
  summary: 'A firmware check that took a detour.',
  trace: [{ skill: NAME, effect: 'misled' }],
  failures,
});

export const patchOf = (...edits) => ({
  edits: edits.map(([find, replace]) => ({ find, replace })),
  reason: 'The test script was renamed.',
});

/** Answers by purpose. Like a model that obeys, `respond` says what the skill that it was given says. */
export const script = {
  survey: ({ prompt }) => {
    const advice = 'To verify the firmware, build it and check it.';
    const trigger = { on: 'prompt', match: ['verify the firmware'] };
    const job = {
      kind: 'request',
      title: 'Verify the firmware',
      advice,
      trigger,
      cites: [1, 2, 3].map((number) => `p${number} verify the firmware`),
    };
    return { lessons: prompt.includes('To verify the firmware') ? [] : [job] };
  },
  draft: ({ prompt }) => {
    const procedure = STEPS.map((step) => ({ text: `Run \`${step}\`.` }));
    const verification = '- The report ends in `fits in flash`.';
    return { skills: [{ ...draft, id: idsIn(prompt)[0], procedure, pitfalls: [], verification }] };
  },
  // A batch of drafts is reviewed by id, and a patch alone.
  review: ({ prompt }) => ({ verdict: 'pass', reviews: idsIn(prompt).map((id) => ({ id, verdict: 'pass' })) }),
  reflect: reflection(finding),
  patch: patchOf([OLD, NEW]),
  respond: ({ prompt }) => ({ response: /## Procedure[\s\S]*?(?=The conversation:)/.exec(prompt)?.[0] ?? 'No idea.' }),
};

/** `tests` is `old`, `new`, or `detour`: the old name fails, and then the new one works. */
export function verification(day, tests = 'old', request = REQUESTS[day % REQUESTS.length], cwd = '/home/dev/kettle') {
  const talk = new Transcript({ id: `day-${day}`, at: START + day * DAY_MS, cwd }).prompt(request);
  if (tests !== 'old') talk.skill(`auto:${NAME}`);
  talk.run('make image BOARD=k2', 'Linked kettle.bin');
  if (tests === 'detour') talk.fail(OLD, 'npm error Missing script: "test:board"');
  return talk
    .run(tests === 'old' ? OLD : NEW, '31 passed')
    .run('./scripts/size-report.sh build', 'fits in flash')
    .reply('All is well.');
}

export function addDays(box, first, last, tests) {
  for (let day = first; day <= last; day++) verification(day, tests, undefined, box.project).save(box.logs);
}

/** The skill is published on the night of day 5, and the old name fails on days 6 and 7. */
export async function afterTheRename() {
  const box = sandbox();
  const path = join(box.library, NAME, 'SKILL.md');
  const night = async (day, answers = {}, { limits, ...options } = {}) => {
    const model = scriptedModel({ ...script, ...answers }, limits);
    const context = await box.context({ asOf: nightOf(day), ...options });
    // These nights are about what follows the survey, so its calls are kept apart.
    const ask = (request) => (request.purpose === 'survey' ? scriptedModel(script) : model).ask(request);
    const result = await runNight(context, { model: { ...model, ask } });
    return { ...result, context, sent: model.requests, purposes: model.requests.map(({ purpose }) => purpose) };
  };
  addDays(box, 0, 5, 'old');
  await night(5);
  addDays(box, 6, 7, 'detour');
  const addCase = (one) => box.write(join(box.state, 'cases', `${one.id}.json`), JSON.stringify(one));
  return { ...box, path, night, addCase, skillText: () => box.read(path) };
}
