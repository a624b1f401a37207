import { withoutPrivateText } from '../../common/redact/redact.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { proposeFileEdit } from '../../curate/proposals/propose.js';
import { bindingsFor } from '../../learn/profile/bindings.js';
import { profilePrompt } from '../../learn/profile/prompt.js';
import { scrubber } from '../../learn/scrub.js';
import { fingerprint, withContent } from '../../library/content.js';
import { readLibrary } from '../../library/library.js';
import { reviseSkill } from '../../library/revise.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { type Failure, listFailures, type Patch, type PendingPatch, updateFailure } from '../../store/failures.js';
import { listProposals, type SkillContent } from '../../store/proposals.js';
import type { Wait } from '../../store/skills.js';
import { recordBenchResults } from '../bench/bench.js';
import { cachedAsk } from '../bench/run-cases.js';
import { type BenchSkill, skillsOfProject } from '../bench/skills.js';
import { ownCasesFolder, readCaseFolder } from '../cases/folder.js';
import { applyEdits } from './edits.js';
import { evidenceOf, type PatchEvidence, patchRequest } from './request.js';
import {
  decideCase,
  gatePatch,
  type PatchSubject,
  type PatchSubmission,
  type PatchVerdict,
  tryPatch,
} from './trial.js';

/** `isEmpty`: its writer found nothing to change. */
type Draft = PendingPatch & { isEmpty?: boolean; refusal?: PatchVerdict };
type Proof = PatchVerdict & { waits?: Wait[] };

const ATTEMPTS = 2;
const MAX_SKILL_CHARACTERS = 20_000;
const MAX_REASON = 300;

export type Settled = Pick<Failure, 'state' | 'note' | 'proposal'>;

const DECLINED: Settled = { state: 'dropped', note: 'You have already rejected this very patch.' };

/**
 * Takes an open failure as far as it goes, changing it in place. Each step is stored, so when a limit or a failed
 * call is thrown, a later run carries on.
 */
export async function patchFailure(context: Context, failure: Failure, model: Model): Promise<void> {
  const subject = subjectOf(context, failure);
  const settled =
    typeof subject === 'string'
      ? { state: 'kept', note: subject }
      : await patchAndProve(context, failure, subject, model);
  Object.assign(failure, { pending: undefined, ...settled });
  updateFailure(context.db, failure);
  if (failure.state === 'patched') await recordBenchResults(context, model.name);
}

/** What to patch, or why nothing can be. */
function subjectOf(context: Context, failure: Failure): PatchSubject | string {
  const skills = skillsOfProject(context, failure.project);
  const skill = skills.find(({ name }) => name === failure.skill);
  const { cases } = readCaseFolder(ownCasesFolder(context));
  const own = cases.find(({ id, split }) => id === failure.case && split === 'development');
  if (!skill) return `${failure.skill} is no longer published.`;
  if ('source' in skill && skill.source === 'plugin')
    return 'The skill belongs to a plugin, whose next update would undo a patch.';
  if (skill.text.length > MAX_SKILL_CHARACTERS) return 'The skill is over 20,000 characters, too long to send.';
  return own ? { skill, skills, own, cases } : 'Its case is no longer among the development cases.';
}

async function patchAndProve(
  context: Context,
  failure: Failure,
  subject: PatchSubject,
  model: Model,
): Promise<Settled> {
  const { skill, skills, own, cases } = subject;
  const { status, reasons } = await decideCase(context, model, own, skills);
  if (status === 'pass')
    return { state: 'passing', note: 'Its case passes with the skill as it is, so no patch could be proven.' };
  if (status === 'skipped') return { state: 'kept', note: `Its case cannot run: ${reasons.join('; ')}.` };
  for (const twin of cases.filter(({ id }) => id === failure.twin)) await decideCase(context, model, twin, skills);
  await recordBenchResults(context, model.name);

  const evidence = evidenceOf(context, failure, cases);
  if (failure.pending?.basis !== fingerprint(skill.text)) failure.pending = undefined;
  // To try again after a loss on validation would be to fit the patch to it.
  while (failure.patches.length < ATTEMPTS && failure.patches.at(-1)?.stoppedBy !== 'validation') {
    const draft: Draft = failure.pending ?? (await writePatch(context, model, { failure, subject, reasons, evidence }));
    if (draft.isEmpty) return { state: 'dropped', note: `No patch was offered: ${draft.reason}` };
    if (!draft.refusal) updateFailure(context.db, Object.assign(failure, { pending: draft }));
    const { waits = [], ...verdict }: Proof =
      draft.refusal ?? (await prove(context, model, subject, { ...draft, evidence }));
    if (hasChanged(context, failure, skill))
      return { state: 'open', note: 'The skill was edited while its patch was being tried.' };
    failure.patches.push({ at: context.now(), reason: draft.reason, ...textsOf(skill, draft.content), ...verdict });
    if (!verdict.stoppedBy) return deliverPatch(context, skill, { ...draft, waits });
    updateFailure(context.db, Object.assign(failure, { pending: undefined }));
  }
  return { state: 'dropped', note: failure.patches.at(-1)?.problems.join(' ') };
}

/** Has one patch written, and checks all that needs no model. */
async function writePatch(
  context: Context,
  model: Model,
  {
    failure,
    subject: { skill, own },
    reasons,
    evidence,
  }: { failure: Failure; subject: PatchSubject; reasons: string[]; evidence: PatchEvidence },
): Promise<Draft> {
  const scrub = scrubber(context);
  const growth = context.settings.prove.patchGrowth;
  const tried = listFailures(context.db, context.paths.library)
    .filter((other) => other.skill === failure.skill && other.type === failure.type)
    .flatMap(({ patches }) => patches.filter(({ stoppedBy }) => stoppedBy));
  // A line that the person wrote can be outdated too.
  const profile = profilePrompt(context, skill.project, { ...bindingsFor(context, [skill]), added: [] });
  const { edits, reason, ...cited } = await model.ask(
    patchRequest({ skill, own, reasons, evidence, tried, growth, profile, scrub }),
  );
  const rules = { growth, grounds: evidence.grounds, isDescriptionOnly: own.kind === 'route' };
  const { content, problems } = applyEdits(skill, edits, rules);
  const draft = { basis: fingerprint(skill.text), reason: cut(oneLine(scrub(reason)), MAX_REASON), content, ...cited };

  if (edits.length === 0) return { ...draft, isEmpty: true };
  if (problems.length > 0) return { ...draft, refusal: stopped('edits', problems) };
  const { after } = textsOf(skill, content);
  if (tried.some((patch) => patch.after === after && patch.stoppedBy === 'validation')) {
    return { ...draft, refusal: stopped('validation', ['The same patch has lost a validation case before.']) };
  }
  const report = await gatePatch(context, skill, { ...draft, evidence });
  return report.passed ? draft : { ...draft, refusal: stopped('gates', report.problems) };
}

/** The review and the cases. Their answers are cached, so none is paid for twice. */
async function prove(context: Context, model: Model, subject: PatchSubject, patch: PatchSubmission): Promise<Proof> {
  const report = await gatePatch(context, subject.skill, patch, { ...model, ask: cachedAsk(context, model) });
  if (!report.passed) return stopped('gates', report.problems);
  const verdict = await tryPatch(context, model, subject, patch.content);
  return { ...verdict, waits: report.waits };
}

function stopped(stoppedBy: Patch['stoppedBy'], problems: string[]): PatchVerdict {
  return { stoppedBy, problems: problems.map(withoutPrivateText), results: [] };
}

function textsOf({ text }: BenchSkill, content: SkillContent): Pick<Patch, 'before' | 'after'> {
  return { before: withoutPrivateText(text), after: withoutPrivateText(withContent(text, content, null)) };
}

/** A patch that was worked out from an older text would take the person's edit back. */
function hasChanged(context: Context, { project }: Failure, { path, text }: BenchSkill): boolean {
  const now = skillsOfProject(context, project).find((skill) => skill.path === path);
  return !now || fingerprint(now.text) !== fingerprint(text);
}

/** Applies a patch that has passed to a skill that is ours alone, and proposes it for any other. */
async function deliverPatch(
  context: Context,
  skill: BenchSkill,
  patch: PendingPatch & { waits: Wait[] },
): Promise<Settled> {
  const { name, path } = skill;
  const { content, reason, waits } = patch;
  if (!readLibrary(context).skills.some((one) => one.path === path)) {
    const proposal = proposeFileEdit(context, {
      kind: 'patch',
      subject: `patch ${path} ${fingerprint(withContent(skill.text, content, null))}`,
      skills: [name],
      title: `Revise ${name}`,
      reason: [
        reason,
        'It was not written here, so it changes only on a yes.',
        ...waits.map(({ detail }) => detail),
      ].join(' '),
      path,
      edit: (text) => withContent(text, content, null),
    });
    return proposal ? proposed(proposal, reason) : DECLINED;
  }
  const outcome = await reviseSkill(context, name, content, { reason, waits, kind: 'patch' });
  if (outcome === 'revised') return { state: 'patched', note: reason };
  const proposal = listProposals(context.db, context.paths.library).find(
    ({ state, kind, skills }) => state === 'open' && kind === 'patch' && skills[0] === name,
  );
  return outcome === 'proposed' && proposal ? proposed(proposal.id, reason) : DECLINED;
}

function proposed(proposal: string, note: string): Settled {
  return { state: 'proposed', proposal, note };
}
