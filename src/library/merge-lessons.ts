import { diffArrays } from 'diff';
import { NONE_YET, taggedLines } from './lesson-lines.js';
import { parseSkillFile, type SkillFile, withBody } from './skill-file.js';

/** Two readable versions of one project's skill of lessons, which the person has not set apart. */
export function canMerge(a: SkillFile, b: SkillFile): boolean {
  const isList = ({ kind, author, pinned }: SkillFile): boolean => kind === 'lessons' && author === 'auto' && !pinned;
  return isList(a) && isList(b) && a.hidden === b.hidden && !areTwoProjects(a, b);
}

export function areTwoProjects({ key: a }: SkillFile, { key: b }: SkillFile): boolean {
  if (!a || !b) return false;
  return a.remote && b.remote ? a.remote !== b.remote : a.project !== b.project;
}

/** `main` with the other's lines too. One that only one of them has stays, unless it `wasIn` the other before. */
export function mergeLessons(main: string, other: string, wasIn: (line: string, text: string) => boolean): string {
  const [ours = [], theirs = []] = [main, other].map((text) => parseSkillFile(text).body.trimEnd().split('\n'));
  const merge = (isDeleted: typeof wasIn): string => {
    const lines = diffArrays(ours, theirs).flatMap(({ value, added, removed }) =>
      value.filter((line) => {
        if (!line.trim() || (!added && !removed)) return true;
        if (line === NONE_YET) return false;
        return added
          ? !ours.includes(line) && !isDeleted(line, main)
          : theirs.includes(line) || !isDeleted(line, other);
      }),
    );
    return withBody(main, lines.join('\n').replace(/\n{3,}/g, '\n\n'));
  };
  const merged = merge(wasIn);
  const [inOther, inMerged] = [taggedLines(other), taggedLines(merged)];
  // Each may have taken out a different one of two wordings.
  return [...taggedLines(main).keys()].some((id) => inOther.has(id) && !inMerged.has(id)) ? merge(() => false) : merged;
}
