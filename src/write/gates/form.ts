import { isDeepStrictEqual } from 'node:util';
import { taggedLines } from '../../library/lesson-lines.js';
import { loadTimeProblems } from '../../library/load-time.js';
import type { SkillFile } from '../../library/skill-file.js';
import type { Submission } from '../gates.js';

export const MAX_DESCRIPTION = 500;
export const SECTIONS = ['Procedure', 'Pitfalls', 'Verification'] as const;

const MAX_NAME = 64;
const MAX_BODY = 8000;
const MAX_LINES = 150;
/** The specification's keys, without `allowed-tools`, which lets commands run unasked. */
const KNOWN_KEYS = ['name', 'description', 'license', 'compatibility', 'metadata'];
const INVISIBLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  /[\0-\x08\v-\x1f\x7f\u200b\u202a-\u202e\u2060-\u2069\ufeff\ue000\u{e0000}-\u{e007f}]|[\u{e0100}-\u{e01ef}]{2}|<!--|^ {0,3}\[[^\]\n]*\]: *(?:#|<>)\s/mu;
export const PACKAGE_NAME = /@[a-z][\w-]*\/[a-z][\w-]*(?![\w/-]|\.\w)/g;

/** What `parents` already were, a revision may stay: their keys, their length and their headings. */
export function formProblems(skill: SkillFile, parents: SkillFile[]): string[] {
  if (skill.problem) return [`The file is not a skill: ${skill.problem}.`];
  const fields = stringsIn(skill.frontmatter).join('\n');
  const whole = `${fields}\n${skill.body}`;
  const inherited = parents.flatMap((parent) => loadTimeProblems(parent.body));
  return [
    ...frontmatterProblems(skill, parents),
    ...bodyProblems(skill.body, parents),
    // A description is only listed, so the name of a scoped package in it is never taken for a file.
    ...loadTimeProblems(fields.replace(PACKAGE_NAME, '')),
    ...loadTimeProblems(skill.body).filter((problem) => !inherited.includes(problem)),
    ...(hasInvisibleText(whole) ? ['It holds a comment or characters that readers cannot see.'] : []),
  ];
}

/** A tag ties a line to its lesson, and the other gates do not read it. So a writer may move one, and no more. */
export function tagProblems({ text, parents = [] }: Submission): string[] {
  const now = taggedLines(text);
  const lost = parents.flatMap((parent) => [...taggedLines(parent.text).keys()]).filter((id) => !now.has(id));
  const tags = [...text.matchAll(/<!--\s*lesson\s+([\w-]+).*?-->/gi)];
  const isOurs = (id: string): boolean =>
    parents.length === 0 && Boolean(now.get(id)) && tags.filter((tag) => tag[1] === id).length === 1;
  const invented = tags.filter(([tag, id = '']) => !isOurs(id) && !parents.some((parent) => parent.text.includes(tag)));
  return [
    ...lost.map((id) => `The tag of lesson ${id} is missing. Keep its comment on the list item that states it.`),
    ...invented.map(([, id]) => `The tag of lesson ${id} is new or changed. Copy tags exactly, and add none.`),
  ];
}

export function hasInvisibleText(text: string): boolean {
  return INVISIBLE.test(text) || !text.isWellFormed();
}

function frontmatterProblems({ frontmatter, description }: SkillFile, parents: SkillFile[]): string[] {
  const { name } = frontmatter;
  const limit = Math.max(MAX_DESCRIPTION, ...parents.map((parent) => parent.description.length));
  const problems = Object.entries(frontmatter)
    .filter(([key]) => !KNOWN_KEYS.includes(key))
    .filter(([key, value]) => !parents.some((parent) => isDeepStrictEqual(parent.frontmatter[key], value)))
    .map(([key]) => `The frontmatter key "${key}" is not allowed.`);
  if (typeof name !== 'string' || name.length > MAX_NAME || !/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name)) {
    problems.push(`The name must be kebab-case, of at most ${MAX_NAME} characters.`);
  }
  if (typeof frontmatter.description !== 'string' || !description) problems.push('The description is missing.');
  if (description.length > limit) problems.push(`The description is over ${limit} characters. Shorten it.`);
  if (/<\/?[a-z][^<>]*>/i.test(description)) problems.push('The description holds a <tag> or placeholder.');
  return problems;
}

function bodyProblems(body: string, parents: SkillFile[]): string[] {
  const problems = SECTIONS.filter((section) => !hasSection(body, section))
    .filter((section) => parents.length === 0 || parents.every((parent) => hasSection(parent.body, section)))
    .map((section) => `The section "## ${section}" is missing.`);
  if (!body.trim()) problems.push('The body is empty.');
  const isLong = body.length > MAX_BODY || body.split('\n').length > MAX_LINES;
  if (isLong && !parents.some((parent) => parent.body.length >= body.length)) {
    problems.push(`The body is over ${MAX_BODY} characters or ${MAX_LINES} lines. Shorten it.`);
  }
  return problems;
}

function hasSection(body: string, section: string): boolean {
  return new RegExp(`^#{1,3} +${section}\\b`, 'im').test(body);
}

/** Every piece of text in the frontmatter, however deep. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
