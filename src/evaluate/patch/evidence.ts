import type { Episode } from '../../common/events.js';
import { plainWords } from '../../common/text/plain-words.js';
import { scrubber } from '../../learn/scrub.js';
import { loadEpisodes } from '../../logs/load-episodes.js';
import { sendableTest } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import type { Failure } from '../../store/failures.js';
import { type Grounds, groundsOf } from '../../write/gates/grounds.js';
import type { Case } from '../cases/case.js';
import { digestOf } from '../reflect/digest.js';
import { failureHistory, failureTypes } from '../reflect/history.js';

export interface PatchEvidence {
  /** Its type, and what went wrong. */
  failure: string;
  /** The episodes as a model reads them. */
  text: string;
  grounds: Grounds;
}

const EVIDENCE_BYTES = 5000;

const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;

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
