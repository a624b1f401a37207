import { z } from 'zod';
import { unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { promptFile } from '../../common/files.js';
import { cut } from '../../common/text/cut.js';
import { skillResolver } from '../../curate/which-skill.js';
import { installedSkills } from '../../library/installed.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { readLibrary } from '../../library/library.js';
import { asData } from '../../model/data.js';
import type { ModelRequest } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { type BenchSkill, skillsOfProject } from '../bench/skills.js';
import { NO_SKILL } from '../cases/case.js';
import { lexicalRouter } from '../route/lexical.js';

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

const MAX_LISTED = 20;
const MAX_OPENED = 3;

export function reflectRequest({ types, listed, opened, digest, suspicion, scrub }: Dossier): ModelRequest<Reflection> {
  const bullets = (entries: [string, string][]): string => entries.map((entry) => `- ${entry.join(': ')}`).join('\n');
  const parts = [
    asData('failure-types', bullets(Object.entries(types))),
    asData('listing', scrub(bullets(listed.map(({ name, description }) => [name, cut(description, MAX_DESCRIPTION)])))),
    ...opened.map(({ name, body }) =>
      asData('skill', scrub(`name: ${name}\n\n${cut(withoutTags(body), MAX_SKILL_CHARACTERS)}`)),
    ),
    asData('conversation', digest),
    suspicion && asData('suspicion', scrub(suspicion)),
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

/** The skills that a review is shown: the suspect and those that were loaded in full, then the likeliest by name. */
export function skillsToShow(
  context: Context,
  project: string,
  episodes: Episode[],
  suspect?: string,
): { listed: BenchSkill[]; opened: BenchSkill[] } {
  const skills = skillsOfProject(context, project);
  const resolve = skillResolver(context, readLibrary(context).skills, installedSkills(context));
  const loaded = episodes
    .flatMap(({ steps }) => steps)
    .flatMap(
      (step) => (step.kind === 'skill' && step.outcome !== 'failed' && resolve({ ...step, project })?.name) || [],
    );
  const { ranking } = lexicalRouter(skills)(episodes.map(({ request }) => request).join('\n'));
  const byName = new Map(skills.map((skill) => [skill.name, skill]));
  const named = (names: (string | undefined)[]): BenchSkill[] =>
    unique(names).flatMap((name) => byName.get(name ?? '') ?? []);
  return {
    opened: named([suspect, ...loaded]).slice(0, MAX_OPENED),
    listed: named([suspect, ...loaded, ...ranking.map(({ name }) => name), ...byName.keys()]).slice(0, MAX_LISTED),
  };
}
