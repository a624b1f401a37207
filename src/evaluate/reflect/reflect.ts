import { uniqueBy } from '../../common/collections.js';
import type { Conversation, Episode } from '../../common/events.js';
import { withStandIns } from '../../common/private-names.js';
import { cut } from '../../common/text/cut.js';
import { digest } from '../../common/text/hash.js';
import { bindingsFor } from '../../learn/profile/bindings.js';
import { scrubber } from '../../learn/scrub.js';
import { episodesIn } from '../../logs/episodes.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { addReview, type Failure, listFailures, type NewFailure, type Review } from '../../store/failures.js';
import { NO_SKILL } from '../cases/case.js';
import { writeCase } from '../cases/folder.js';
import { abstractor, checksOf, type Keep, promptsOf } from './abstract.js';
import { digestOf } from './digest.js';
import { failureTypes } from './history.js';
import { type Finding, reflectRequest, skillsToShow } from './request.js';

/** Why a conversation is reviewed unasked. */
export interface Suspicion {
  flag: NonNullable<Review['flag']>;
  reason: string;
  /** Where it shows, in this conversation and in others that a model may be shown. */
  episodes: NewFailure['episodes'];
}

export interface Reviewed {
  review: Review;
  failures: Failure[];
}

const DIGEST_BYTES = 8000;
const MAX_FAILURES = 3;
const MAX_TRACED = 10;
const QUOTED = '(The review quoted the conversation here, so it is not kept.)';

/** Has the model review one conversation, and keeps each failure as an abstract case. */
export async function reflect(
  context: Context,
  conversation: Conversation,
  model: Model,
  suspicion?: Suspicion,
): Promise<Reviewed> {
  const episodes = episodesIn(context, [conversation]);
  const scrub = scrubber(context);
  const focus = new Set(suspicion?.episodes.map(({ episode }) => episode));
  const numbers = episodes.flatMap(({ id }, index) => (focus.has(id) ? index + 1 : []));
  const answer = await model.ask(
    reflectRequest({
      types: failureTypes(context.settings),
      ...skillsToShow(context, conversation.project, episodes, suspicion?.flag.skill),
      digest: digestOf(episodes, { focus, maxBytes: DIGEST_BYTES, scrub }),
      suspicion: suspicion && `${suspicion.flag.skill}: ${suspicion.reason} See episode ${numbers.join(', ')}.`,
      scrub,
    }),
  );

  const { names } = bindingsFor(context);
  const keep = abstractor(episodes, (text) => withStandIns(scrub(text), names));
  const review: Review = {
    conversation: conversation.id,
    at: context.now(),
    extent: extentOf(episodes),
    flag: suspicion?.flag,
    summary: keep(answer.summary) ?? QUOTED,
    trace: answer.trace.slice(0, MAX_TRACED).map(({ skill, effect }) => ({ skill: cut(scrub(skill), 64), effect })),
  };
  // What an earlier review of this conversation found, in these very episodes, is the same failure.
  const known = listFailures(context.db, context.paths.library).filter((one) => one.conversation === conversation.id);
  const isKnown = ({ skill, type, episodes: cited }: Finding): boolean =>
    known.some(
      (old) => (old.skill ?? NO_SKILL) === skill && old.type === type && old.happenedAt === happenedAt(cited, episodes),
    );
  const failures = uniqueBy(answer.failures, ({ skill, type }) => `${skill} ${type}`)
    .filter((finding) => !isKnown(finding))
    .filter(({ skill }) => !suspicion || skill === suspicion.flag.skill)
    .slice(0, MAX_FAILURES)
    .map((finding) => ({
      ...placeOf(finding, conversation, episodes, suspicion),
      ...withCases(context, finding, conversation.project, keep),
      type: finding.type,
      skill: finding.skill === NO_SKILL ? null : finding.skill,
      summary: keep(finding.what) ?? QUOTED,
      patches: [],
    }));
  return { review, failures: addReview(context.db, context.paths.library, review, failures) };
}

/** Changes when a conversation goes on. */
export function extentOf(episodes: Episode[]): string {
  return digest(JSON.stringify(episodes.map(({ id, steps }) => [id, steps.length])));
}

function placeOf(
  finding: Finding,
  { id: conversation, project }: Conversation,
  episodes: Episode[],
  suspicion: Suspicion | undefined,
): Pick<NewFailure, 'project' | 'happenedAt' | 'episodes'> {
  const named = episodes.filter((_, index) => finding.episodes.includes(index + 1));
  const cited = (named.length > 0 ? named : episodes).map(({ id }) => ({ conversation, episode: id }));
  return {
    project,
    happenedAt: happenedAt(finding.episodes, episodes),
    episodes: uniqueBy([...cited, ...(suspicion?.episodes ?? [])], ({ episode }) => episode),
  };
}

function happenedAt(numbers: number[], episodes: Episode[]): number {
  return (episodes.find((_, index) => numbers.includes(index + 1)) ?? episodes[0])?.at ?? 0;
}

function withCases(
  context: Context,
  finding: Finding,
  project: string,
  keep: Keep,
): Pick<NewFailure, 'case' | 'twin' | 'state' | 'note'> {
  if (finding.skill === NO_SKILL)
    return { state: 'kept', note: 'No skill covers this work, so there is none to mend.' };
  const checks = checksOf(finding, keep);
  if (!checks) return { state: 'kept', note: 'Its case would check nothing.' };
  const [own, twin] = promptsOf(finding, keep).map((prompt, index) =>
    writeCase(context, {
      id: `${finding.skill}-${finding.type}-${digest(JSON.stringify([prompt, checks]), 8)}`,
      ...checks,
      project: project || undefined,
      split: index === 0 ? 'development' : 'validation',
      prompt,
    }),
  );
  if (!own) return { state: 'kept', note: 'Its case quoted the conversation, so it is not kept.' };
  return { case: own.id, twin: twin?.id, state: 'open' };
}
