import type { Episode } from '../../common/events.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import { type CaseFile, NO_SKILL } from '../cases/case.js';
import type { Finding } from './request.js';

/** Text that shares a run of this many bytes with a conversation quotes it: about nine words, or 16 Chinese characters. */
const QUOTED_BYTES = 48;
const MAX_SENTENCE = 300;
const MAX_PROMPT = 600;
const MAX_PHRASES = 4;

/** Makes a model's text fit to keep. It gives nothing for text that quotes the conversation. */
export type Keep = (text: string, limit?: number) => string | undefined;

export function abstractor(episodes: Episode[], scrub: (text: string) => string): Keep {
  const said = episodes.map(({ request, reply = '' }) => `${plainWords(request)}\n${plainWords(reply)}`).join('\n');
  const ran = episodes.flatMap(({ steps }) =>
    steps.map((step) => (step.kind === 'command' ? plainWords(step.command) : '')),
  );
  const [spoken, commands] = [Buffer.from(said), Buffer.from(ran.join('\n'))];
  return (text, limit = MAX_SENTENCE) => {
    const kept = cut(oneLine(scrub(text)), limit);
    const bytes = Buffer.from(plainWords(kept));
    for (let start = 0; start + QUOTED_BYTES <= bytes.length; start++) {
      const run = bytes.subarray(start, start + QUOTED_BYTES);
      // A command is the project's, even where someone also typed it.
      if (spoken.includes(run) && !commands.includes(run)) return undefined;
    }
    return kept || undefined;
  };
}

/** What the two cases of a finding check, without id and prompt. Nothing when no check is left. */
export function checksOf({ type, skill, case: test }: Finding, keep: Keep): Partial<CaseFile> | undefined {
  if (test.kind === 'route') {
    const primary = test.shouldLoad ?? (type === 'missed-trigger' ? skill : NO_SKILL);
    // Where this skill was the wrong one, any other choice mends it.
    return {
      kind: 'route',
      skill,
      ...(primary === skill ? { expected_route: { primary } } : { must_not_select: [skill] }),
    };
  }
  const kept = (phrases: string[]): string[] => phrases.flatMap((one) => keep(one) ?? []).slice(0, MAX_PHRASES);
  const count = (value?: number): number | undefined =>
    value === undefined || value < 0 ? undefined : Math.round(value);
  const expected = kept(test.expected).map(withoutBackticks);
  // `npm run test` cannot be forbidden where `npm run test:unit` is wanted.
  const isPossible = (phrase: string): boolean =>
    !expected.some((one) => one.toLowerCase().includes(phrase.toLowerCase()));
  const lists = {
    expected,
    must_not: kept(test.mustNot).map(withoutBackticks).filter(isPossible),
    human_rubric: kept(test.rubric),
  };
  const quality = { max_words: count(test.maxWords) || undefined, asks_at_most_questions: count(test.maxQuestions) };
  const checks = [
    ...Object.entries(lists).filter(([, phrases]) => phrases.length > 0),
    ...(Object.values(quality).some((limit) => limit !== undefined) ? [['quality', quality]] : []),
  ];
  return checks.length > 0 ? { kind: 'response', skill, ...Object.fromEntries(checks) } : undefined;
}

/** The prompts of a finding that may be kept: the first is for development, and the second for validation. */
export function promptsOf({ case: { prompt, variant } }: Finding, keep: Keep): string[] {
  const [first, second] = [prompt, variant].flatMap((text) => keep(text, MAX_PROMPT) ?? []);
  if (!first) return [];
  return second && plainWords(second) !== plainWords(first) ? [first, second] : [first];
}

function withoutBackticks(phrase: string): string {
  return phrase.replace(/^`+([^`]*\S[^`]*)`+$/, '$1');
}
