import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compareText, groupBy } from '../common/collections.js';
import type { Context } from '../store/context.js';
import type { Change, JournalStep } from '../store/journal.js';
import { freePlace } from './changes.js';
import { fingerprint } from './content.js';
import { isSkillFile, originalName, SKILL_FILE } from './folder.js';
import { lessonsIn } from './lesson-lines.js';
import { conflictsFolder, isPublished, type Library, type LibrarySkill } from './library.js';
import { lineMark } from './machines.js';
import { areTwoProjects, canMerge, mergeLessons } from './merge-lessons.js';
import { freeName } from './names.js';
import { conflictSides, parseSkillFile, withValue } from './skill-file.js';

/** The journal's kind for settling a conflict. */
export const SETTLING = 'settle';

/**
 * The next conflict that needs no decision: two versions of a skill of lessons are merged, and a version that holds
 * nothing of the person's gives way. The version that goes is kept in the state folder. The rest is only reported.
 */
export function settling(context: Context, { machines }: Library, skill: LibrarySkill): Change | undefined {
  const { name, path, text } = skill;
  const sides = conflictSides(text);
  const copies = skill.conflicted.filter((copy) => isSkillFile(originalName(copy)));
  for (const copy of sides ? [path] : copies) {
    const main = { text: sides?.[0] ?? text, at: statSync(path).mtimeMs };
    const other = { text: sides?.[1] ?? readFileSync(copy, 'utf8'), at: statSync(copy).mtimeMs };
    const [a, b] = [parseSkillFile(main.text), parseSkillFile(other.text)];
    if (a.problem || b.problem || (skill.problem && !sides) || (a.author !== 'auto' && main.text !== other.text))
      continue;
    const change = (summary: string, after: string, ...more: JournalStep[]): Change => {
      const kept = freePlace(conflictsFolder(context, name), SKILL_FILE);
      const keep: JournalStep = sides ? { do: 'write', path: kept, after: text } : { do: 'move', from: copy, to: kept };
      const write: JournalStep[] = after === text ? [] : [{ do: 'write', path, before: text, after }];
      const said = `${summary} (${sides ? 'the file with conflict markers' : basename(copy)} is kept as ${kept})`;
      return { kind: SETTLING, summary: said, skills: [name], steps: [...more, keep, ...write] };
    };
    if (areTwoProjects(a, b)) {
      const second = freeName(context, name);
      const added: JournalStep = {
        do: 'write',
        path: join(context.paths.library, second, SKILL_FILE),
        after: withValue(other.text, 'name', second),
      };
      return change(`Two projects had a skill named ${name}, so one is now ${second}`, main.text, added);
    }
    const isPinned = skill.pinned || a.pinned || b.pinned;
    if (!isPinned && canMerge(a, b)) {
      const merged = mergeLessons(main.text, other.text, (line, text) => {
        // There is no common version to compare with. A line was in it if two machines saw it before the change.
        const changedAt = text === main.text ? main.at : other.at;
        const saw = machines.all.filter(({ lines }) => (lines[lineMark(name, line)] ?? Infinity) < changedAt);
        return new Set(saw.map(({ machine }) => machine)).size > 1;
      });
      return change(`Merged two machines' versions of ${name}`, merged);
    }
    const isHarvested = machines.all.some(({ skills }) => skills[name]?.written === fingerprint(other.text));
    if (other.text === main.text || (isHarvested && !isPinned && a.kind !== 'lessons')) {
      return change(`Kept one of two machines' versions of ${name}`, main.text);
    }
  }
  return undefined;
}

/** Takes out the second line of a lesson that two machines wrote, unless the person has changed it. */
export function droppingRepeats({ skills, machines }: Library): Change[] {
  if (machines.others.length === 0) return [];
  const harvested = new Set(machines.all.flatMap(({ ownLines }) => ownLines));
  const lists = skills.filter((skill) => isPublished(skill) && skill.ours && skill.kind === 'lessons' && !skill.pinned);
  const lines = lists.flatMap((skill) => {
    const source = skill.text.split('\n');
    return lessonsIn(skill).lessons.map(({ id, line }) => {
      const text = source[line - 1]?.trim() ?? '';
      return { id, skill, line, text, isHarvested: harvested.has(lineMark(skill.name, text)) };
    });
  });
  // In an order that is the same on every machine, or each would keep the line that the other takes out.
  const repeats = [...groupBy(lines, ({ id, skill }) => `${skill.project} ${id}`).values()].flatMap((twins) => {
    const [kept, ...rest] = twins.toSorted(
      (a, b) => Number(a.isHarvested) - Number(b.isHarvested) || compareText(a.text, b.text),
    );
    return rest.filter(({ text, isHarvested }) => isHarvested || (text === kept?.text && text.endsWith('-->')));
  });
  return [...groupBy(repeats, ({ skill }) => skill)].map(([{ name, path, text }, own]) => {
    const after = text
      .split(/(?<=\n)/)
      .filter((_, index) => !own.some(({ line }) => line === index + 1))
      .join('');
    const steps: JournalStep[] = [{ do: 'write', path, before: text, after }];
    return {
      kind: SETTLING,
      summary: `Took lessons that two machines had written out of ${name} once`,
      skills: [name],
      steps,
    };
  });
}
