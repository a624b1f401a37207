import type { Occurrence } from '../learn/mine/types.js';

const MAX_SHORT_REQUEST = 80;
// Not "should" or "make sure", which mostly speak of that day's work.
const STANDING =
  /\b(?:always|never|whenever|every time|automatically|from now on|we only|told you)\b|^(?:did|does)n['’]?t\b.*\bwhen\b|总是|總是|每次|一律|以后都|以後都|必ず|항상/i;
/** A condition with a main clause of its own after it, so that whatever comes before can be left out. */
const RULE_PROPER =
  /\b(?:before|when|whenever|while) (?:we|you|\w+ing)\b.+? (?:we|you) (?:should|must|only|always|never|want to|need to) .*/i;
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])|\\?\n/;

/** The person's words on an occasion: what the miner quotes, or else the whole request if it is short. */
export function wordsAt({ quote }: Occurrence, request = ''): string[] {
  if (quote) return [quote];
  return request && request.length <= MAX_SHORT_REQUEST && !request.includes('\n') ? [request] : [];
}

export function sentencesOf(prompt: string): string[] {
  return prompt.split(SENTENCE_END);
}

/** The part of a sentence of the person's that was meant to last, if any was. */
export function standingPartOf(sentence: string): string | undefined {
  return RULE_PROPER.exec(sentence)?.[0] ?? (STANDING.test(sentence) ? sentence : undefined);
}

export function isStanding(sentence: string): boolean {
  return standingPartOf(sentence) !== undefined;
}
