import { uniqueBy } from '../common/collections.js';
import type { LessonLine } from '../common/lesson.js';
import { listItems } from '../common/markdown.js';
import { digest } from '../common/text/hash.js';
import type { Problem } from './folder.js';
import { parseTagged, taggedText } from './lesson-tag.js';
import { isPublished, type Library, type LibrarySkill } from './library.js';

/** A lesson's line as it stands in a skill. */
export interface SkillLesson extends LessonLine {
  skill: LibrarySkill;
  /** Counted from 1, in the SKILL.md. */
  line: number;
}

export interface SkillLessons {
  lessons: SkillLesson[];
  /** Lines whose tag has a mistake. They are not told. */
  problems: (Problem & { id?: string })[];
}

/** Stands in a section that has no item yet. */
export const NONE_YET = 'None seen.';

/** What the agent can be told. A skill that the person has hidden from the model is not given to it another way. */
export function publishedLessons({ skills }: Library): SkillLesson[] {
  const lessons = skills
    .filter((skill) => isPublished(skill) && !skill.problem && (!skill.hidden || skill.record?.hiddenForRoom))
    .flatMap((skill) => lessonsIn(skill).lessons);
  return uniqueBy(lessons, ({ id, skill }) => `${skill.project} ${id}`);
}

/** The tagged lines of any skill. In a skill of lessons, a line with no tag is the person's, and is told at the start. */
export function lessonsIn(skill: LibrarySkill): SkillLessons {
  const found: SkillLessons = { lessons: [], problems: [] };
  if (skill.kind !== 'lessons' && !skill.text.includes('<!--')) return found;
  for (const { text: item, section, from } of itemsOf(skill.text)) {
    const { text, id, tag, problem } = parseTagged(item);
    const line = from + 1;
    if (problem) {
      const message = `${skill.path}, line ${line}: ${problem}. The lesson is not told until that is mended.`;
      found.problems.push({ path: skill.path, message, id });
    } else if (tag && text) {
      const first = found.lessons.find((lesson) => lesson.id === id);
      const message = `${skill.path}, line ${line}: line ${first?.line} has the same id, and only that is told. Delete one.`;
      if (first) found.problems.push({ path: skill.path, message });
      found.lessons.push({ ...tag, text, skill, line });
    } else if (text && skill.kind === 'lessons' && !section.startsWith('verif')) {
      const own = { id: `p${digest(`${skill.name}\n${text}`, 7)}`, author: 'person' as const, stops: false };
      found.lessons.push({ ...own, trigger: { kind: 'start' }, errors: [], text, skill, line });
    }
  }
  return found;
}

/** The lessons that a SKILL.md has tags for, by id. */
export function taggedLines(text: string): Map<string, LessonLine | undefined> {
  const items = text.includes('<!--') ? itemsOf(text).map((item) => parseTagged(item.text)) : [];
  return new Map(items.flatMap(({ id, tag, text }) => (id ? [[id, tag && { ...tag, text }]] : [])));
}

/** A SKILL.md with these lessons added, each at the end of its section. Every other line stays as it is. */
export function withLines(text: string, added: LessonLine[]): string {
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = text.trimEnd().split(/\r?\n/);
  for (const lesson of added) {
    const section = lesson.errors.length > 0 ? 'Pitfalls' : 'Procedure';
    const isHeading = (line: string): boolean => new RegExp(`^#{1,3} +${section}\\b`, 'i').test(line);
    if (!lines.some(isHeading)) lines.push('', `## ${section}`);
    const last = itemsOf(lines.join('\n')).findLast((item) => item.section.startsWith(section.toLowerCase()));
    const item = `- ${taggedText(lesson)}`;
    const first = lines.findIndex(isHeading) + 1;
    if (last) lines.splice(last.to, 0, item);
    else if (lines[first + 1] === NONE_YET) lines[first + 1] = item;
    else lines.splice(first, 0, '', item);
  }
  return lines.join(end) + end;
}

/** A SKILL.md in which one lesson's line is replaced, or with no `line` taken out. */
export function withLine(text: string, id: string, line?: LessonLine): string {
  const item = itemsOf(text).find((each) => parseTagged(each.text).id === id);
  if (!item) return text;
  const lines = text.split(/(?<=\n)/);
  const bullet = /^\s*\S+ /.exec(lines[item.from] ?? '')?.[0] ?? '- ';
  const end = /\r?\n$/.exec(lines[item.to - 1] ?? '')?.[0] ?? '';
  return lines.toSpliced(item.from, item.to - item.from, ...(line ? [bullet + taggedText(line) + end] : [])).join('');
}

/** A SKILL.md in which a lesson is taken out, or may stop a call. */
export function withChange(text: string, { id, change }: { id: string; change: 'remove' | 'stop' }): string {
  const line = taggedLines(text).get(id);
  return change === 'remove' ? withLine(text, id) : line ? withLine(text, id, { ...line, stops: true }) : text;
}

/** A list in the frontmatter is no list of the skill's. Blanking it keeps the line numbers. */
function itemsOf(text: string): ReturnType<typeof listItems> {
  return listItems(
    text.replace(/^\s*---[ \t]*\r?\n[\s\S]*?^---[ \t]*\r?$/m, (head, at) =>
      at === 0 ? head.replace(/.+/g, '') : head,
    ),
  );
}
