import { z } from 'zod';
import { cut } from '../../common/text/cut.js';
import { promptFile } from '../../common/text/prompt-file.js';
import { withoutTags } from '../../library/lesson-tag.js';
import type { ModelRequest } from '../../model/types.js';
import type { BenchSkill } from '../bench/skills.js';
import { NO_SKILL } from '../cases/case.js';
import { tagged } from '../tagged.js';

export interface Dossier {
  types: Record<string, string>;
  /** Every skill that an answer may name. */
  listed: BenchSkill[];
  /** Those whose whole text is shown. */
  opened: BenchSkill[];
  digest: string;
  suspicion?: string;
  scrub(text: string): string;
}

export type Reflection = z.output<ReturnType<typeof answerSchema>>;
export type Finding = Reflection['failures'][number];

const MAX_SKILL_CHARACTERS = 4000;
const MAX_DESCRIPTION = 300;

export function reflectRequest({ types, listed, opened, digest, suspicion, scrub }: Dossier): ModelRequest<Reflection> {
  const bullets = (entries: [string, string][]): string => entries.map((entry) => `- ${entry.join(': ')}`).join('\n');
  const parts = [
    tagged('failure-types', bullets(Object.entries(types))),
    tagged('listing', scrub(bullets(listed.map(({ name, description }) => [name, cut(description, MAX_DESCRIPTION)])))),
    ...opened.map(({ name, body }) =>
      tagged('skill', scrub(`name: ${name}\n\n${cut(withoutTags(body), MAX_SKILL_CHARACTERS)}`)),
    ),
    tagged('conversation', digest),
    tagged('suspicion', suspicion && scrub(suspicion)),
  ];
  return {
    purpose: 'reflect',
    system: promptFile('reflect'),
    prompt: parts.filter(Boolean).join('\n\n'),
    schema: answerSchema(
      Object.keys(types),
      listed.map(({ name }) => name),
    ),
  };
}

function answerSchema(types: string[], names: string[]) {
  const skill = z.enum([NO_SKILL, ...names]);
  const phrases = z.array(z.string()).default([]);
  const test = z.object({
    kind: z.enum(['route', 'response']),
    prompt: z.string(),
    variant: z.string(),
    shouldLoad: skill.optional(),
    expected: phrases,
    mustNot: phrases,
    rubric: phrases,
    maxWords: z.number().optional(),
    maxQuestions: z.number().optional(),
  });
  const failure = z.object({ type: z.enum(types), skill, episodes: z.array(z.number()), what: z.string(), case: test });
  return z.object({
    summary: z.string(),
    trace: z.array(z.object({ skill: z.string(), effect: z.enum(['helped', 'misled', 'no-effect', 'not-loaded']) })),
    failures: z.array(failure),
  });
}
