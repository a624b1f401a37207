import { structuredPatch } from 'diff';
import { z } from 'zod';
import type { Episode } from '../../common/events.js';
import { promptFile } from '../../common/files.js';
import { cut } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import { scrubber } from '../../learn/scrub.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { loadEpisodes } from '../../logs/episodes.js';
import { sendableTest } from '../../logs/scope.js';
import { asData } from '../../model/data.js';
import type { ModelRequest } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import type { Failure, Patch } from '../../store/failures.js';
import type { SkillContent } from '../../store/proposals.js';
import { type Grounds, groundsOf } from '../../write/gates/grounds.js';
import type { Case } from '../cases/case.js';
import { digestOf } from '../reflect/digest.js';
import { failureHistory, failureTypes } from '../reflect/history.js';

export interface PatchBrief {
  skill: SkillContent & { name: string };
  /** A development case, and why the skill fails it. */
  own: Case;
  reasons: string[];
  evidence: PatchEvidence;
  /** Patches for the same kind of failure that were dropped. */
  tried: Patch[];
  growth: number;
  /** What is known of the person, ready to send. */
  profile: string;
  scrub(text: string): string;
}

const answerSchema = z.object({
  edits: z.array(z.object({ find: z.string(), replace: z.string() })),
  reason: z.string(),
  quotes: z.array(z.string()).default([]),
  shownAsWrong: z.array(z.string()).default([]),
});

export type PatchAnswer = z.output<typeof answerSchema>;

const TRIED_SHOWN = 3;
const MAX_DIFF = 1200;

export interface PatchEvidence {
  /** Its type, and what went wrong. */
  failure: string;
  /** The episodes as a model reads them. */
  text: string;
  grounds: Grounds;
}

const EVIDENCE_BYTES = 5000;

const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;

export function patchRequest(brief: PatchBrief): ModelRequest<PatchAnswer> {
  const { skill, own, reasons, evidence, tried, growth, profile, scrub } = brief;
  const parts = [
    asData('skill', scrub(`name: ${skill.name}\ndescription: ${skill.description}\n\n${withoutTags(skill.body)}`)),
    asData('failure', evidence.failure),
    asData('case', scrub(`prompt: ${JSON.stringify(own.turns.at(-1)?.content)}\nfails now: ${reasons.join('; ')}`)),
    asData('evidence', evidence.text),
    ...tried.slice(-TRIED_SHOWN).map((patch) => asData('tried', scrub(describeTried(patch)))),
    profile,
    `The skill may grow by ${growth} characters.`,
  ];
  return {
    purpose: 'patch',
    system: promptFile('patch'),
    prompt: parts.filter(Boolean).join('\n\n'),
    schema: answerSchema,
  };
}

/** The lines that a patch takes out and puts in, each after its `-` or `+`. */
export function changedLines({ before, after }: Pick<Patch, 'before' | 'after'>): string[] {
  return structuredPatch('', '', before, after, '', '', { context: 0, stripTrailingCr: true })
    .hunks.flatMap(({ lines }) => lines)
    .filter((line) => /^[+-]/.test(line));
}

/** Of validation, a writer learns only that something was lost. */
function describeTried(patch: Patch): string {
  const why = patch.stoppedBy === 'validation' ? 'It broke something that worked before.' : patch.problems.join(' ');
  return `${cut(withoutTags(changedLines(patch).join('\n')), MAX_DIFF)}\ndropped: ${why}`;
}

/** What a patch may rest on. A prompt that is a validation case is left out. */
export function evidenceOf(context: Context, failure: Failure, cases: Case[]): PatchEvidence {
  const maySend = sendableTest(context);
  const episodes = episodesAt(context, failure.episodes).filter(({ conversation }) => maySend(conversation));
  const digest = digestOf(episodes, { maxBytes: EVIDENCE_BYTES, scrub: scrubber(context) });
  return {
    failure: `${failure.type}: ${failureTypes(context.settings)[failure.type] ?? ''}\n${failure.summary}`,
    text: withoutValidation(digest, cases),
    grounds: groundsOf(episodes),
  };
}

/** The episodes that the patches of a skill rest on. */
export function patchedFrom(context: Context, name: string): Episode[] {
  const failures = failureHistory(context).failures.filter(({ skill, state }) => skill === name && state === 'patched');
  return episodesAt(
    context,
    failures.flatMap(({ episodes }) => episodes),
  );
}

function episodesAt(context: Context, places: Failure['episodes']): Episode[] {
  const cited = new Set(places.map(({ episode }) => episode));
  return loadEpisodes(
    context,
    places.map(({ conversation }) => conversation),
  ).filter(({ id }) => cited.has(id));
}

/** Takes the prompts of validation cases out of evidence, in which the person's words stand as JSON strings. */
function withoutValidation(evidence: string, cases: Case[]): string {
  const prompts = cases.flatMap(({ split, turns }) => (split === 'validation' ? (turns.at(-1)?.content ?? []) : []));
  const heldBack = prompts.map(comparable);
  return evidence.replace(QUOTED, (quoted) => {
    const one = comparable(quoted.slice(1, -1).replace(/\\[nt]/g, ' '));
    const isSame = ({ words, isCut }: typeof one): boolean =>
      words === one.words || (isCut && one.words.startsWith(words)) || (one.isCut && words.startsWith(one.words));
    return one.words && heldBack.some(isSame) ? '(held back)' : quoted;
  });
}

function comparable(text: string): { words: string; isCut: boolean } {
  return { words: plainWords(text), isCut: text.endsWith('…') };
}
