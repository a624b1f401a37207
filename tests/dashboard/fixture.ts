import { firstMonth, laterMonths, SHOP, START } from '../../demo/conversations.js';
import { Transcript } from '../../demo/transcript.js';
import { DAY_MS } from '../../src/common/time.js';
import { acceptDrafts } from '../../src/curate/proposals/decide.js';
import { folderKey } from '../../src/evaluate/bench/skills.js';
import { ownCasesFolder, writeCase } from '../../src/evaluate/cases/folder.js';
import { readLibrary } from '../../src/library/library.js';
import { reviseSkill } from '../../src/library/revise.js';
import { runNight } from '../../src/runs/night/night.js';
import { saveBenchRun } from '../../src/store/bench.js';
import { addReview } from '../../src/store/failures.js';
import { completeCall, startCall } from '../../src/store/spend.js';
import { plantedSecrets } from '../support/secrets.js';

export const MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>';
export const [{ text: secretText, value: SECRET }] = plantedSecrets;

export const dayAt = (day) => START + day * DAY_MS;
export const TODAY = dayAt(70);

/** The demo's first ten weeks, with something in every part of the page, and markup in every kind of text. */
export async function fill(box) {
  for (const talk of [...firstMonth(), ...laterMonths()]) talk.save(box.logs);
  for (const day of [50, 55, 60]) {
    new Transcript({ id: `proofs-${day}`, at: dayAt(day), cwd: SHOP })
      .prompt('print the proofs')
      .fail('./scripts/proofs.sh --print', `error: no font ${MARKUP}`)
      .run('./scripts/fonts.sh --fetch')
      .run('./scripts/proofs.sh --print')
      .save(box.logs);
  }
  const first = await box.context({ asOf: dayAt(27.5) });
  await runNight(first, { writer: 'offline' });
  await acceptDrafts(first);

  const context = await box.context({ asOf: dayAt(40) });
  const skill = readLibrary(context).skills.find(({ name }) => name === 'publish-site');
  const content = { description: skill.description, body: `${skill.body}\n- Look at the front page. ${MARKUP}\n` };
  await reviseSkill(context, 'publish-site', content, { reason: 'A check was missing.' });
  const own = `---\nname: my-notes\ndescription: '${MARKUP}'\n---\nLog in with ${secretText} in /home/dana/notes.\n`;
  box.write(`${box.library}/my-notes/SKILL.md`, own);
  await reviseSkill(context, 'my-notes', { description: 'Notes.', body: MARKUP }, { reason: `Shorter. ${MARKUP}` });
  addBenchRuns(context);
  addFailure(context, skill.text);
  addCalls(context);
}

function addBenchRuns(context) {
  const { db, paths } = context;
  writeCase(context, { id: 'column-1', prompt: 'one more column', expected_route: { primary: 'add-migration' } });
  const result = (id, skill, split, status, previous) => {
    const reasons = status === 'fail' ? [`It chose no skill. ${MARKUP}`] : [];
    return { id, kind: 'route', skill, split, status, previous, reasons };
  };
  const series = { skillsFolder: folderKey(paths.library), casesFolder: ownCasesFolder(context), model: null };
  const run = (day, cases) => saveBenchRun(db, { ...series, at: dayAt(day), cases });
  run(28, [
    result('site-1', 'publish-site', 'development', 'fail'),
    result('site-2', 'publish-site', 'development', 'pass'),
    result('column-1', 'add-migration', 'validation', 'pass'),
    result('column-2', 'add-migration', 'validation', 'pass'),
  ]);
  run(41, [
    result('site-1', 'publish-site', 'development', 'pass', 'fail'),
    result('site-2', 'publish-site', 'development', 'pass', 'pass'),
    result('column-1', 'add-migration', 'validation', 'fail', 'pass'),
    result('column-2', 'add-migration', 'validation', 'pass', 'pass'),
  ]);
}

function addFailure({ db, paths }, before) {
  const at = dayAt(39);
  const patch = { at, reason: 'Adds a check.', before, after: `${before}- Look.\n`, problems: [], results: [] };
  const failure = { skill: 'publish-site', project: 'field-notes', happenedAt: at, episodes: [] };
  addReview(db, paths.library, { conversation: firstMonth()[0].id, at, extent: '1', summary: '', trace: [] }, [
    { ...failure, type: 'missing-step', summary: `The page was blank. ${MARKUP}`, state: 'patched', patches: [patch] },
    {
      ...failure,
      type: 'missing-step',
      summary: 'No check.',
      state: 'dropped',
      patches: [{ ...patch, stoppedBy: 'validation' }],
    },
    { ...failure, type: 'too-long', summary: 'It went on and on.', state: 'open', patches: [] },
  ]);
}

function addCalls({ db }) {
  for (const [day, purpose, costUsd] of [
    [27, 'draft', 0.4],
    [50, 'survey', 0.05],
    [50, 'patch', 0.1],
    [99, 'draft', 7],
  ]) {
    const call = { at: dayAt(day), purpose, model: 'sonnet', byHand: false, bytes: 9000, tokens: 3000 };
    completeCall(db, startCall(db, call), { tokens: 3000, costUsd });
  }
}
