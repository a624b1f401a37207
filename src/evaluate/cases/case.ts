import { z } from 'zod';
import { digest } from '../../common/text/hash.js';

export const NO_SKILL = 'no-skill';

const MAX_PROMPT_CHARACTERS = 50_000;
const VALIDATION_SHARE = 0.3;

const text = z.string().trim().min(1).max(MAX_PROMPT_CHARACTERS);
const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(text)).default([]);
const oneOf = <const Word extends string>(...words: Word[]): z.ZodType<Word, unknown> =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(words));
const count = z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.int().min(0));

// Other keys are allowed, since other runners keep their own in the same files.
const caseFile = z.object({
  id: z.union([text, z.number().transform(String)], 'give each case an id, as text'),
  kind: oneOf('route', 'response').optional(),
  skill: text.optional(),
  project: text.optional(),
  split: oneOf('development', 'validation').optional(),
  prompt: text.optional(),
  turns: z.array(z.object({ role: oneOf('user', 'assistant'), content: text })).optional(),
  expected_route: z.object({ primary: text, secondary: text.optional() }).optional(),
  must_not_select: texts,
  expected: texts,
  must_not: texts,
  quality: z.object({ max_words: count.optional(), asks_at_most_questions: count.optional() }).default({}),
  human_rubric: texts,
});

/** A case as it is written in a file. */
export type CaseFile = z.input<typeof caseFile>;

export interface CaseTurn {
  role: 'user' | 'assistant';
  content: string;
}

export interface Case extends Omit<z.output<typeof caseFile>, 'prompt'> {
  kind: 'route' | 'response';
  /** The skill that the case is about, or `no-skill`. */
  skill: string;
  split: 'development' | 'validation';
  /** The last is the user's. */
  turns: CaseTurn[];
}

/** Throws an error that says what is wrong with it. */
export function parseCase(value: unknown): Case {
  const parsed = caseFile.safeParse(value);
  if (!parsed.success) {
    throw new Error(
      parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'case'}: ${message}`).join('; '),
    );
  }
  const { prompt, ...file } = parsed.data;
  const turns: CaseTurn[] = [...(file.turns ?? []), ...(prompt ? [{ role: 'user' as const, content: prompt }] : [])];
  if (turns.at(-1)?.role !== 'user') throw new Error('it needs a prompt, or turns that end with the user’s');

  const checksRoute = Boolean(file.expected_route) || file.must_not_select.length > 0;
  const responseChecks = [file.expected, file.must_not, file.human_rubric, Object.values(file.quality)].flat();
  const kind = file.kind ?? (checksRoute ? 'route' : 'response');
  if (kind === 'route' ? !checksRoute : responseChecks.length === 0) {
    throw new Error(
      'it checks nothing: a route case needs expected_route or must_not_select, and a response case expected, must_not, quality or human_rubric',
    );
  }
  const skill = (kind === 'route' && file.expected_route?.primary) || file.skill || NO_SKILL;
  return { ...file, kind, skill, turns, split: file.split ?? splitOf(file.id) };
}

/** For a model. As JSON, so that no turn can pass for another. */
export function conversationText(turns: CaseTurn[]): string {
  return `The conversation:\n${turns.map((turn) => JSON.stringify(turn)).join('\n')}`;
}

/** By the id alone, so that no case changes sides when others come and go. */
function splitOf(id: string): Case['split'] {
  return Number.parseInt(digest(id, 4), 16) / 0x10000 < VALIDATION_SHARE ? 'validation' : 'development';
}
