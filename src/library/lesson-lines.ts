import { memoised, uniqueBy } from '../common/collections.js';
import { holdsError, type LessonLine } from '../common/lesson.js';
import { listItems } from '../common/markdown.js';
import { digest } from '../common/text/hash.js';
import type { SkillRecord } from '../store/skills.js';
import type { LibraryProblem } from './folder.js';
import { parseTagged, renderTag, taggedText } from './lesson-tag.js';
import { homeName, isHiddenByPerson, isPublished, type Library, type LibrarySkill } from './library.js';

/** A lesson's line as it stands in a skill. */
export interface SkillLesson extends LessonLine {
  skill: LibrarySkill;
  /** Counted from 1, in the SKILL.md. */
  line: number;
  /** The line has no id in it, so the hooks know it by its words. */
  lacksId?: true;
}

/** What says which lesson an item of a text states, when the item does not. */
export type LineOwner = Pick<LibrarySkill, 'name' | 'kind' | 'record'>;

type Item = ReturnType<typeof listItems>[number] & ReturnType<typeof parseTagged> & { lesson?: LessonLine };

export interface SkillLessons {
  lessons: SkillLesson[];
  /** Lines whose tag has a mistake. They are not told. */
  problems: (LibraryProblem & { id?: string; text: string })[];
}

/** Stands in a section that has no item yet. */
export const NONE_YET = 'None seen.';

/** A run asks about each skill many times. */
const parsedItems = memoised((text: string): Item[] =>
  itemsOf(text).map((item) => ({ ...item, ...parseTagged(item.text) })),
);

/** What the agent can be told. A skill that the person has hidden from the model is not given to it another way. */
export function publishedLessons({ skills }: Library): SkillLesson[] {
  const lessons = skills
    .filter((skill) => isPublished(skill) && !skill.problem && !isHiddenByPerson(skill))
    .flatMap((skill) => lessonsIn(skill).lessons);
  return uniqueBy(lessons, ({ id, skill }) => `${skill.project} ${id}`);
}

export function lessonsIn(skill: LibrarySkill): SkillLessons {
  const found: SkillLessons = { lessons: [], problems: [] };
  for (const { id, lesson, problem, text, from } of readItems(skill.text, skill)) {
    const line = from + 1;
    if (problem) {
      const message = `${skill.path}, line ${line}: ${problem}. The lesson is not told until that is mended.`;
      found.problems.push({ path: skill.path, message, id: id || undefined, text });
    } else if (lesson) {
      const first = id && found.lessons.find((other) => other.id === id);
      const message =
        first && `${skill.path}, line ${line}: line ${first.line} has the same id, and only that is told. Delete one.`;
      if (message) found.problems.push({ path: skill.path, message, text });
      found.lessons.push({ ...lesson, skill, line, ...(!id && { lacksId: true }) });
    }
  }
  return found;
}

/** The lessons that a text of this skill states, by id. One whose tag has a mistake has no line. */
export function statedLines(text: string, owner: LineOwner): Map<string, LessonLine | undefined> {
  return new Map(
    readItems(text, owner).flatMap(({ id, lesson }) => (lesson || id ? [[lesson?.id ?? id ?? '', lesson]] : [])),
  );
}

/** A skill's lessons as we wrote them. */
export function writtenLines({ written = '', ties = [] }: Partial<SkillRecord> = {}): LessonLine[] {
  return [...[...taggedLines(written).values()].flatMap((line) => line ?? []), ...ties];
}

/**
 * An item with no id is still the lesson that we wrote, if that is nowhere else and the item literally holds its words
 * or its error. Any other is the person's, if it has a tag or stands in a skill of lessons.
 */
function readItems(text: string, { name, kind, record }: LineOwner): Item[] {
  if (kind !== 'lessons' && !record?.ties?.length && !`${text}${record?.written}`.includes('<!--')) return [];
  // In another skill, `<!-- lesson 3 -->` is someone's comment.
  const isComment = ({ id = '', from, to }: Item): boolean =>
    kind !== 'lessons' &&
    !/^[cp][\da-f]{7}$/.test(id) &&
    !/<!--\s*lesson[^>]*[{:]/i.test(text.split('\n').slice(from, to).join());
  const items = parsedItems(text).map(
    (item): Item =>
      (item.tag || item.problem) && isComment(item)
        ? { ...item, id: undefined, tag: undefined, problem: undefined }
        : { ...item },
  );
  for (const [from, line] of kind === 'lessons' ? inForce(text).split('\n').entries() : []) {
    const stray =
      /<!--\s*lesson/i.test(line) && !items.some((item) => item.from <= from && from < item.to) && parseTagged(line);
    if (stray)
      items.push({
        ...stray,
        tag: undefined,
        section: '',
        from,
        to: from + 1,
        problem: 'a lesson must be a list item, which begins with "- "',
      });
  }
  for (const item of items) if (item.id && item.tag && item.text) item.lesson = { ...item.tag, text: item.text };
  const loose = items.filter(
    ({ id, tag, problem, text, section }) => !id && !problem && text && (tag || !section.startsWith('verif')),
  );
  const known = loose.length > 0 ? writtenLines(text === record?.written ? { ties: record.ties } : record) : [];
  const ids = new Set(items.map(({ id }) => id));
  const tie = (fits: (item: Item, line: LessonLine) => boolean): void => {
    for (const line of known) {
      const item = !ids.has(line.id) && loose.find((each) => !each.lesson && fits(each, line));
      if (!item) continue;
      ids.add(line.id);
      // Only a tag lets a line stop a call.
      item.lesson = { ...(item.tag ?? { ...line, stops: false }), id: line.id, author: line.author, text: item.text };
    }
  };
  tie((item, line) => item.text === line.text);
  tie(
    (item, line) =>
      !record?.written?.includes(item.text) && (item.text.includes(line.text) || holdsError(item.text, line.errors)),
  );
  for (const item of loose.filter(({ lesson, tag }) => !lesson && (tag || kind === 'lessons'))) {
    const tag = item.tag ?? { trigger: { kind: 'start' as const }, errors: [], stops: false };
    item.lesson = {
      ...tag,
      id: `p${digest(`${homeName({ name })}\n${item.text}`, 7)}`,
      author: 'person',
      text: item.text,
    };
  }
  return items;
}

/** A SKILL.md in which each harvested line has its tag. Nothing else changes. */
export function withTags(text: string, owner: LineOwner): string {
  const lines = text.split(/(?<=\n)/);
  for (const { tag, lesson, from } of readItems(text, owner)) {
    if (tag || lesson?.author !== 'harvested' || /```|~~~/.test(lines[from] ?? '')) continue;
    lines[from] = (lines[from] ?? '').replace(/\r?\n$|$/, (end) => ` ${renderTag(lesson)}${end}`);
  }
  return lines.join('');
}

/** The lessons that a SKILL.md has tags for, by id. */
export function taggedLines(text: string): Map<string, LessonLine | undefined> {
  const items = text.includes('<!--') ? parsedItems(text) : [];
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
export function withLine(text: string, id: string, line?: LessonLine, owner: LineOwner = { name: '' }): string {
  const item = readItems(text, owner).find((each) => (each.lesson ?? each).id === id);
  if (!item) return text;
  const lines = text.split(/(?<=\n)/);
  const bullet = /^\s*\S+ /.exec(lines[item.from] ?? '')?.[0] ?? '- ';
  const end = /\r?\n$/.exec(lines[item.to - 1] ?? '')?.[0] ?? '';
  return lines.toSpliced(item.from, item.to - item.from, ...(line ? [bullet + taggedText(line) + end] : [])).join('');
}

/** A SKILL.md in which a lesson is taken out, or may stop a call. */
export function withChange(
  text: string,
  { id, change }: { id: string; change: 'remove' | 'stop' },
  owner: LineOwner = { name: '' },
): string {
  if (change === 'remove') return withLine(text, id, undefined, owner);
  const line = statedLines(text, owner).get(id);
  return line ? withLine(text, id, { ...line, stops: true }, owner) : text;
}

/** A list in the frontmatter, or one that is commented out, is no list of the skill's. Blanking keeps the line numbers. */
function inForce(text: string): string {
  const blank = (part: string): string => part.replace(/.+/g, '');
  return text
    .replace(/^\s*---[ \t]*\r?\n[\s\S]*?^---[ \t]*\r?$/m, (head, at) => (at === 0 ? blank(head) : head))
    .replaceAll('\u00a0', ' ')
    .replace(/^ ?<!--(?! *lesson[ {])[\s\S]*?(?:-->.*|(?![\s\S]))/gim, blank);
}

function itemsOf(text: string): ReturnType<typeof listItems> {
  return listItems(inForce(text));
}
