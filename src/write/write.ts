import { unique } from '../common/collections.js';
import type { Lesson } from '../common/lesson.js';
import { codeSpans } from '../common/markdown.js';
import { withoutPrivateText } from '../common/redact/redact.js';
import { cut, oneLine } from '../common/text/cut.js';
import { anonymised, type Bindings, bindingsFor } from '../learn/profile/bindings.js';
import { profilePrompt } from '../learn/profile/prompt.js';
import type { ProjectCount } from '../learn/scan.js';
import { scrubber } from '../learn/scrub.js';
import { worded, wordingOf } from '../learn/wording.js';
import { descriptionFor } from '../library/content.js';
import { freeName } from '../library/names.js';
import { BudgetSpent } from '../model/failure.js';
import { outgoing } from '../model/outgoing.js';
import type { Model } from '../model/types.js';
import type { Context } from '../store/context.js';
import { type Checker, checkerFor } from './check.js';
import { type Draft, draftOf, problemsOf } from './draft.js';
import { draftRequest, type Job, type JobAnswer, jobBody, offlineAnswer } from './jobs.js';
import { batchReviewRequest, type DraftReview } from './review.js';
import { reviseLessons } from './revise.js';

/** What is due in one project. */
export interface Batch {
  count: ProjectCount;
  lessons: Lesson[];
  jobs: Job[];
  /** Those that are published already. */
  known: Lesson[];
}

interface Desk extends Batch {
  context: Context;
  bindings: Bindings;
  checker: Checker;
}

const ONLY_IF_NEEDED = 'Leave that step out, unless the job cannot be done without it.';

/** Takes lessons and jobs through the gates, and publishes nothing. Without a model, nothing is revised or reviewed. */
export async function writeDrafts(context: Context, batch: Batch, offered?: Model): Promise<Draft[]> {
  const { count, lessons, known } = batch;
  const bindings = bindingsFor(context);
  const desk: Desk = { ...batch, context, bindings, checker: checkerFor(context, count.history, bindings) };
  const scrub = scrubber(context);
  const model: Model | undefined = offered && {
    ...offered,
    ask: (request) => offered.ask({ ...request, prompt: scrub(request.prompt) }),
  };
  const withStandIns = (lesson: Lesson): Lesson =>
    lesson.author === 'person'
      ? lesson
      : { ...lesson, advice: anonymised({ description: '', body: lesson.advice }, null, bindings).body };
  const drafts = lessons.map((lesson) => draftOf(withStandIns(lesson), model ? 'claude' : 'offline'));
  for (const draft of drafts) await desk.checker.check(draft);

  if (model) {
    // A draft that cannot be reviewed is money spent for nothing.
    const reserve = outgoing(batchReviewRequest(count, drafts, known)).bytes;
    const spare = withReserve(model, reserve);
    for (const draft of (await reviseLessons(spare, count, drafts).catch(unlessLimited)) ?? []) {
      draft.lesson = withStandIns(draft.lesson);
      await desk.checker.check(draft);
    }
    drafts.push(...((await draftJobs(desk, spare).catch(drafts.length > 0 ? unlessLimited : undefined)) ?? []));
  } else {
    for (const job of batch.jobs) drafts.push(await jobDraft(desk, job, offlineAnswer(job), 'offline'));
  }
  for (const draft of drafts) refuseIfFailed(draft);

  const passed = drafts.filter(({ refusal }) => !refusal);
  if (!model || passed.length === 0) return drafts;
  const { reviews } = await model.ask(batchReviewRequest(count, passed, known));
  for (const draft of passed)
    await applyReview(
      desk,
      draft,
      reviews.find(({ id }) => id === draft.lesson.id),
    );
  return drafts;
}

/** A job that fails a gate, or would have to wait, goes back once. After that, a line that is still not grounded is left out. */
async function draftJobs(desk: Desk, model: Model): Promise<Draft[]> {
  const { context, count, bindings, checker } = desk;
  const profile = profilePrompt(context, count.history.project, bindings);
  const ask = async (jobs: Job[]): Promise<JobAnswer[]> =>
    jobs.length > 0
      ? (await model.ask(draftRequest(count, jobs, [...desk.known, ...desk.lessons], profile))).skills
      : [];
  const drafts = new Map<string, Draft>();
  const again: Job[] = [];
  const first = await ask(desk.jobs);
  for (const job of desk.jobs) {
    const answer = first.find(({ id }) => id === job.lead.id);
    const draft = answer
      ? await jobDraft(desk, job, answer, 'claude')
      : { ...draftOf(job.lead, 'claude'), refusal: { outcome: 'failed' as const, reason: 'no-answer' } };
    drafts.set(job.lead.id, draft);
    // One step that only some examples took should not keep a whole job waiting.
    const avoidable = draft.waits.filter(
      ({ kind }) => kind === 'risky' || (kind === 'unconfirmed' && checker.showsOutcomes),
    );
    const problems = [...problemsOf(draft), ...avoidable.map(({ detail }) => `${detail} ${ONLY_IF_NEEDED}`)];
    if (answer && !draft.refusal && problems.length > 0) again.push({ ...job, last: { answer, problems } });
  }
  const second = (await ask(again).catch(unlessLimited)) ?? [];
  for (const job of again) {
    const answer = second.find(({ id }) => id === job.lead.id) ?? (job.last?.answer as JobAnswer);
    const isKept = ({ text }: { text: string }): boolean => checker.isGrounded(text, answer.wrong ?? []);
    const kept = { ...answer, procedure: answer.procedure.filter(isKept), pitfalls: answer.pitfalls.filter(isKept) };
    const draft = await jobDraft(desk, job, kept, 'claude');
    drafts.set(job.lead.id, { ...draft, attempts: [...(drafts.get(job.lead.id)?.attempts ?? []), ...draft.attempts] });
  }
  return [...drafts.values()];
}

/** A job with no steps worth writing down is a small lesson like any other. */
async function jobDraft(
  { context, bindings, checker }: Desk,
  job: Job,
  answer: JobAnswer,
  writer: Draft['writer'],
): Promise<Draft> {
  const { lead, members } = job;
  const draft = draftOf(lead, writer);
  if (answer.procedure.length > 0) {
    const written = { description: oneLine(answer.description).toWellFormed(), body: jobBody(job, answer) };
    const { description, body } = anonymised(written, lead.project, bindings);
    const wanted = anonymised({ description: withoutPrivateText(answer.name), body: '' }, null, bindings).description;
    const shownAsWrong = [
      ...(answer.wrong ?? []),
      ...[lead, ...members].flatMap((lesson) => lesson.shownAsWrong ?? []),
    ];
    // The steps are watched, so that one which stops working is noticed.
    const steps = answer.procedure.flatMap(({ text }) => codeSpans(text)).filter((span) => /[ /]/.test(span));
    const commands = unique([...lead.commands, ...steps.filter((step) => !shownAsWrong.includes(step))]);
    draft.lesson = { ...draft.lesson, commands };
    draft.skill = {
      name: freeName(context, wanted),
      description: descriptionFor(description, lead.project),
      body,
      shownAsWrong,
      members,
    };
  }
  await checker.check(draft);
  return draft;
}

/** A review can hold a draft back or take from it. What it changes goes through the other gates again. */
async function applyReview({ checker, count }: Desk, draft: Draft, review: DraftReview | undefined): Promise<void> {
  if (!review) {
    draft.refusal = { outcome: 'failed', reason: 'no-answer' };
    return;
  }
  const { verdict, text, dropLines = [] } = review;
  const reason = cut(withoutPrivateText(oneLine(review.problems || 'The reviewer gave no reason.')), 300);
  const isRevised = verdict === 'revise' && (draft.skill ? dropLines.length > 0 : Boolean(text));
  draft.attempts
    .at(-1)
    ?.gates.push({ gate: 'review', problems: verdict === 'pass' || verdict === 'doubt' ? [] : [reason] });
  if (verdict === 'doubt') draft.waits.push({ kind: 'risky', detail: `The reviewer has a doubt: ${reason}` });
  if (isRevised) {
    const risks = draft.waits.filter(({ kind }) => kind === 'risky');
    if (draft.skill) draft.skill.body = withoutLines(draft.skill.body, dropLines);
    else
      draft.lesson = { ...draft.lesson, ...worded(count.history, { ...wordingOf(draft.lesson), advice: text ?? '' }) };
    await checker.check(draft);
    if (!draft.waits.some(({ kind }) => kind === 'risky')) draft.waits.push(...risks);
  }
  refuseIfFailed(draft);
}

function withoutLines(body: string, numbers: number[]): string {
  let step = 0;
  return body
    .split('\n')
    .filter((line, at) => !numbers.includes(at + 1) || line.startsWith('#'))
    .map((line) => line.replace(/^\d+\. /, () => `${++step}. `))
    .join('\n');
}

function refuseIfFailed(draft: Draft): void {
  const failed = draft.attempts.at(-1)?.gates.find(({ problems }) => problems.length > 0);
  if (failed) draft.refusal ??= { outcome: 'refused', reason: `${failed.gate}: ${failed.problems.join(' ')}` };
}

/** A model that keeps a call and some bytes back. A job's review takes about as much again as its draft. */
function withReserve(model: Model, bytes: number): Model {
  return {
    ...model,
    async ask(request) {
      const left = model.remaining();
      const needed = bytes + outgoing(request).bytes * (request.purpose === 'draft' ? 2 : 1);
      if (left.calls < 2 || left.bytes < needed)
        throw new BudgetSpent('The limits leave no room for a draft and its review (limits.calls, limits.kilobytes).');
      return model.ask(request);
    },
  };
}

/** For a call that the work can do without. */
function unlessLimited(error: unknown): undefined {
  if (error instanceof BudgetSpent) return undefined;
  throw error;
}
