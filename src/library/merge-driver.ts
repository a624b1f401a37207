import { readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { canMerge, mergeLessons } from './merge-lessons.js';
import { parseSkillFile } from './skill-file.js';

// A program that git runs with three files: the common version, ours and theirs. The merge goes into ours.

const paths = process.argv.slice(2);
const [base = '', ours = '', theirs = ''] = paths.map((path) => readFileSync(path, 'utf8'));
const [before, a, b] = [parseSkillFile(base), parseSkillFile(ours), parseSkillFile(theirs)];
const keepsHead = (other: typeof a): boolean =>
  !base || [before, a === other ? b : a].some(({ frontmatter }) => isDeepStrictEqual(frontmatter, other.frontmatter));
const [main, other] = keepsHead(b) ? [ours, theirs] : keepsHead(a) ? [theirs, ours] : [];

if (main && other && paths[1] && canMerge(a, b)) {
  const lines = new Set(before.body.split('\n'));
  writeFileSync(
    paths[1],
    mergeLessons(main, other, (line) => lines.has(line)),
  );
} else process.exitCode = 1;
