import { unique } from '../common/collections.js';
import { messageOf } from '../common/errors.js';
import { withPlainStandIns } from '../common/private-names.js';
import { withoutPrivateText } from '../common/redact/private-text.js';
import { cut } from '../common/text/cut.js';
import type { Job } from '../learn/mine/types.js';
import { anonymised, type Bindings, bindingsFor, permitted } from '../learn/profile/bindings.js';
import { briefingFor, noteShaping } from '../learn/profile/briefing.js';
import { descriptionFor } from '../library/content.js';
import { findSkill, type LibrarySkill, readLibrary } from '../library/library.js';
import { freeName } from '../library/names.js';
import { renderSkillFile } from '../library/skill-file.js';
import { BudgetSpent, ModelFailure } from '../model/failure.js';
import type { Model } from '../model/types.js';
import { addAttempt, type GateResult, type WriterName } from '../store/attempts.js';
import type { Context } from '../store/context.js';
import { addVerdict, type Outcome } from '../store/verdicts.js';
import { type Delivered, deliver } from './deliver.js';
import type { Brief, Draft } from './draft.js';
import { groundsOf } from './gates/grounds.js';
import { runGates } from './gates.js';
import type { Task } from './plan.js';
import { citedEpisodes } from './sources.js';
import { writerFor } from './writer-for.js';

export type Written = Delivered | { status: 'refused'; name: string; reason: string };

const REVISIONS = 2;
const MAX_STORED = 20_000;

/** Drafts one job, revises it at most twice, and publishes it or lets it wait. Without a model, it writes offline. */
export async function writeJob(context: Context, task: Task, offered: Model | undefined): Promise<Written> {
  const { job, nearby = [] } = task;
  const { db, paths } = context;
  const episodes = citedEpisodes(context, [...job.candidates, ...nearby]);
  const own = new Set(job.candidates.flatMap(({ occurrences }) => occurrences.map(({ episode }) => episode)));
  const cited = [...episodes.values()].filter(({ id }) => own.has(id));
  const grounds = groundsOf([...episodes.values()]);
  const { writer, model } = writerFor(context, task, { episodes, cited, grounds }, offered);
  const writerName: WriterName = model ? 'claude' : 'offline';

  const about = { job: job.id, project: job.project, writer: writerName };
  const decide = (outcome: Outcome, skill: string | null, reason: string): void =>
    addVerdict(db, paths.library, {
      ...about,
      at: context.now(),
      outcome,
      skill,
      reason,
      candidates: writer.candidates,
      alsoCites: unique(nearby.flatMap(({ occurrences }) => occurrences.map(({ conversation }) => conversation))),
    });
  const refuse = (outcome: Outcome, name: string, reason: string, skill = name): Written => {
    decide(outcome, skill, reason);
    return { status: 'refused', name, reason };
  };
  const keep = (text: string, gates: GateResult[]): void =>
    addAttempt(db, paths.library, { ...about, at: context.now(), text, gates });

  let { parent } = task;
  let last: Brief['last'];
  for (let round = 0; ; round++) {
    let unjudged: string | undefined;
    try {
      const parents = parent ? [parent] : [];
      const bindings = await bindingsFor(context, parents);
      const briefing = briefingFor(context, job.project, bindings);
      const permit = (line: string): string | undefined => permitted(line, bindings);
      const answer = await writer.write({ current: parent?.text, profile: briefing.text, permit, last });
      const draft = anonymised(answer, job.project, bindings);
      const name = parent?.name ?? nameFor(context, job, draft, bindings);
      if (!draft.body) {
        const reason = cut(withoutPrivateText(draft.nothingToKeep || 'The writer gave no reason.'), 300);
        return refuse('declined', name, `Nothing worth keeping: ${reason}`);
      }
      const text = renderSkillFile({ name, description: describe(draft, job) }, draft.body);
      const safeText = cut(withoutPrivateText(text), MAX_STORED);
      const submission = {
        text,
        project: job.project,
        grounds,
        parents,
        quotes: draft.quotes,
        evidence: writer.evidence,
        shownAsWrong: grounds.commands.flatMap(({ command, outcome }) => (outcome === 'ok' ? [] : command)),
      };
      unjudged = safeText;
      const report = await runGates(context, submission, model);
      keep(safeText, report.gates);
      unjudged = undefined;

      if (report.passed) {
        const checked = {
          ...report,
          isReviewed: Boolean(model),
          episodes: cited,
          evidence: writer.evidence,
          shownAsWrong: grounds.commands.flatMap(({ command, outcome }) => (outcome === 'ok' ? [] : command)),
        };
        const delivered = await deliver(context, { job, parent }, { ...draft, name }, checked);
        noteShaping(context, name, job.candidates, model ? briefing.entries : []);
        decide(parent ? 'revised' : 'written', name, delivered.reason);
        return delivered;
      }
      const reason = `${report.gates.at(-1)?.gate}: ${report.problems.join(' ')}`;
      const ours = report.sameAs && !parent ? revisable(context, report.sameAs, job) : undefined;
      if (report.sameAs && (!ours || round === REVISIONS)) return refuse('duplicate', name, reason, report.sameAs);
      if (!ours && (!model || report.hopeless || round === REVISIONS)) return refuse('refused', name, reason);
      if (model)
        context.reporter.say(`  ${ours ? `Revising ${ours.name} instead` : `Sent back by ${cut(reason, 120)}`}`);
      parent ??= ours;
      last = ours ? undefined : { text: safeText, problems: report.problems };
    } catch (error) {
      if (unjudged) keep(unjudged, [{ gate: 'review', problems: [`The review broke: ${messageOf(error)}`] }]);
      if (error instanceof ModelFailure && !error.stopsRun) decide('failed', null, error.kind);
      // Otherwise a job that always needs more than the limits allow would use them up every night.
      if (error instanceof BudgetSpent && (round > 0 || unjudged)) decide('failed', null, 'limits');
      throw error;
    }
  }
}

function nameFor(context: Context, job: Job, draft: Draft, { names }: Bindings): string {
  const wanted = job.kind === 'job' && job.candidates.find(({ wantedName }) => wantedName)?.wantedName;
  const isSafe = withoutPrivateText(draft.name) === draft.name && /[a-z]/i.test(draft.name);
  return freeName(context, withPlainStandIns(wanted || (isSafe ? draft.name : job.title), names));
}

/** As the library will write it. An empty one is left empty, for the form gate to find. */
function describe({ description }: Draft, job: Job): string {
  return description && descriptionFor(description, job.project);
}

/** When one of ours already does the job, the draft becomes a revision of it. */
function revisable(context: Context, name: string, job: Job): LibrarySkill | undefined {
  const skill = findSkill(readLibrary(context), name);
  return skill?.ours && skill.status !== 'archived' && skill.project === job.project ? skill : undefined;
}
