import { lineOf } from '../../src/common/lesson.js';
import { DAY_MS } from '../../src/common/time.js';
import { recordBenchResults } from '../../src/evaluate/bench/bench.js';
import { folderKey } from '../../src/evaluate/bench/skills.js';
import { ownCasesFolder, writeCase } from '../../src/evaluate/cases/folder.js';
import { withLines } from '../../src/library/lesson-lines.js';
import { readLibrary } from '../../src/library/library.js';
import { addSkill } from '../../src/library/publish.js';
import { reviseSkill } from '../../src/library/revise.js';
import { saveBenchRun } from '../../src/store/bench.js';
import { addReview } from '../../src/store/failures.js';
import { completeCall, startCall } from '../../src/store/spend.js';
import { eveningOf, noTrouble, quickCure, START, seeding, unwrapping, wrapperFailure } from '../evaluate/shop.js';
import { lesson } from '../support/lesson.js';
import { plantedSecrets } from '../support/secrets.js';

export const MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>';
export const [{ text: secretText, value: SECRET }] = plantedSecrets;
export const TODAY = eveningOf(44);

/** Publishes a job that was asked for on these days. */
export async function addJob(box, name, days, day) {
  const evidence = days.map((one) => {
    const [conversation, at] = [`talk-${one}`, START + one * DAY_MS];
    return { conversation, episode: name, at, events: [name], quote: `please ${name}` };
  });
  const job = lesson({
    kind: 'request',
    advice: `Do ${name} in order.`,
    trigger: { kind: 'prompt', phrases: [name] },
    evidence,
  });
  const context = await box.on(day, job);
  const body = withLines('# Job\n\n## Procedure\n\n1. Warm the thumbnails.', [lineOf(job)]);
  await addSkill(context, { name, description: `Use to ${name}.`, body, project: 'shop', kind: 'job' }, []);
  return context;
}

/** Six weeks with something in every part of the page, and markup in every kind of text. */
export async function fill(box) {
  box.talks(0, 3, wrapperFailure, quickCure);
  box.talks(3, 6, wrapperFailure);
  box.talks(6, 28, noTrouble);
  box.talks(28, 45, (talk) => noTrouble(talk).fail('./scripts/proofs.sh --print', `error: no font ${MARKUP}`));
  box.talksIn(box.other, 20, 32, (talk) => talk.edit('post.md'));
  const styling = lesson({
    ...{ kind: 'correction', author: 'person', advice: `Keep prices in cents. ${MARKUP}` },
    trigger: { kind: 'edit', globs: ['packages/storefront/src/components/checkout/**/*.{ts,tsx}'] },
  });
  await box.teach(9, { ...unwrapping, stops: true }, seeding, styling);
  await box.tell(40, 43, unwrapping, 'stop');
  await addJob(box, 'publish-site', [0, 1, 2, 3, 4, 5], 9);

  const context = await box.on(40);
  const skill = readLibrary(context).skills.find(({ name }) => name === 'publish-site');
  const content = { description: skill.description, body: `${skill.body}\n- Look at the front page. ${MARKUP}\n` };
  await reviseSkill(context, 'publish-site', content, { reason: 'A check was missing.' });
  const own = `---\nname: my-notes\ndescription: '${MARKUP}'\n---\nLog in with ${secretText} in /home/dana/notes.\n`;
  box.write(`${box.library}/my-notes/SKILL.md`, own);
  await reviseSkill(context, 'my-notes', { description: 'Notes.', body: MARKUP }, { reason: `Shorter. ${MARKUP}` });
  await addBenchRuns(await box.on(42));
  addFailure(context, skill.text);
  addCalls(context);
}

/** A model passes one case, and later fails two new ones. Then comes a night, which can run only the first. */
async function addBenchRuns(context) {
  const { db, paths } = context;
  writeCase(context, { id: 'site-1', prompt: 'publish-site now', expected_route: { primary: 'publish-site' } });
  writeCase(context, { id: 'site-2', skill: 'publish-site', prompt: 'what comes last?', expected: ['front page'] });
  const result = (id, split, status, previous) => {
    const reasons = status === 'fail' ? [`It misses the page. ${MARKUP}`] : [];
    return { id, kind: 'response', skill: 'publish-site', split, status, previous, reasons };
  };
  const series = {
    skillsFolder: folderKey(paths.library),
    casesFolder: folderKey(ownCasesFolder(context)),
    model: 'sonnet',
  };
  const run = (day, cases) => saveBenchRun(db, { ...series, at: eveningOf(day), cases });
  run(28, [result('site-1', 'development', 'pass')]);
  run(41, [
    result('site-1', 'development', 'pass', 'pass'),
    result('site-2', 'validation', 'fail'),
    result('site-3', 'validation', 'fail'),
  ]);
  await recordBenchResults(context);
}

function addFailure({ db, paths }, before) {
  const at = eveningOf(39);
  const patch = { at, reason: 'Adds a check.', before, after: `${before}- Look.\n`, problems: [], results: [] };
  const failure = { skill: 'publish-site', project: 'shop', happenedAt: at, episodes: [] };
  const dropped = { state: 'dropped', patches: [{ ...patch, stoppedBy: 'validation' }] };
  addReview(db, paths.library, { conversation: 'talk-0', at, extent: '1', summary: '', trace: [] }, [
    { ...failure, type: 'missing-step', summary: `The page was blank. ${MARKUP}`, state: 'patched', patches: [patch] },
    { ...failure, type: 'missing-step', summary: 'No check.', ...dropped },
    { ...failure, type: 'too-long', summary: 'It went on and on.', state: 'open', patches: [] },
  ]);
}

function addCalls({ db }) {
  for (const [day, purpose, costUsd] of [
    [9, 'draft', 0.4],
    [40, 'survey', 0.05],
    [40, 'patch', 0.1],
    [99, 'draft', 7],
  ]) {
    const call = { at: eveningOf(day), purpose, model: 'sonnet', byHand: false, bytes: 9000, tokens: 3000 };
    completeCall(db, startCall(db, call), { tokens: 3000, costUsd });
  }
}
