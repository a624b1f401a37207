import { posix } from 'node:path';
import { addTo, compareText, unique } from '../../../common/collections.js';
import { isoDate } from '../../../common/time.js';
import { code, type Found, found, listed } from '../pattern.js';
import { isDeclaration, isTestFile } from '../work/files.js';
import { type Action, didWork, lastByKey, occurrenceIn, type Work } from '../work/work.js';

interface Pair {
  files: [string, string];
  works: Work[];
  isMirror: boolean;
}

const MIN_TOGETHER = 3;
// A sweeping change touches everything, and ties nothing together.
const MAX_FILES = 25;
const MAX_SET = 4;
const MIN_SHARE_OF_RARER = 0.65;
const MIN_SHARE_OF_COMMONER = 0.35;
const INSEPARABLE = 0.7;
const MIN_DAYS = 3;
const LANGUAGE = /(?<=^|[/._-])(?:en|zh|ja|de|fr|es|ko|pt|it|ru)(?:[-_][A-Za-z]{2,4})?(?=[/.])/g;

/** Files that must change together: copies of one thing in two layers or languages, or a declaration and its twin. */
export function fileSets(works: Work[]): Found[] {
  const isCounted = (action: Action): boolean =>
    action.file !== undefined &&
    action.role !== 'look' &&
    didWork(action) &&
    !action.dictated &&
    !isTestFile(action.file);
  const edits = new Map(
    [...lastByKey(works, isCounted).values()]
      .filter((where) => where.length >= MIN_TOGETHER)
      .map((where) => [where[0]?.file ?? '', where]),
  );
  const together = new Map<string, Work[]>();
  for (const work of works) {
    const files = unique(work.actions.filter(isCounted).map(({ file }) => file ?? ''));
    const recurring = files.length > MAX_FILES ? [] : files.filter((file) => edits.has(file)).sort(compareText);
    for (const [index, a] of recurring.entries())
      for (const b of recurring.slice(index + 1)) addTo(together, `${a}\n${b}`, work);
  }
  const pairs = [...together]
    .map(([key, shared]): Pair => {
      const files = key.split('\n') as [string, string];
      return { files, works: shared, isMirror: areMirrors(...files) };
    })
    .filter(({ files, works: shared, isMirror }) => {
      const counts = files.map((file) => edits.get(file)?.length ?? 0);
      const isTied =
        shared.length >= MIN_SHARE_OF_RARER * Math.min(...counts) &&
        (isMirror || shared.length >= MIN_SHARE_OF_COMMONER * Math.max(...counts));
      const isInseparable = shared.length >= INSEPARABLE * Math.max(...counts);
      const declares = files.every(isDeclaration) || (isInseparable && files.some(isDeclaration));
      return shared.length >= MIN_TOGETHER && isTied && (isMirror || (declares && !areNamesakes(...files)));
    })
    .sort((a, b) => Number(b.isMirror) - Number(a.isMirror) || b.works.length - a.works.length);

  const sets: { files: string[]; works: Work[]; isMirror: boolean }[] = [];
  for (const pair of pairs) {
    const host = sets.find(
      ({ files }) =>
        pair.files.some((file) => files.includes(file)) || (pair.isMirror && inSameFolders(files, pair.files)),
    );
    if (!host) sets.push({ ...pair, files: [...pair.files] });
    else if (host.files.length < MAX_SET)
      Object.assign(host, {
        files: unique([...host.files, ...pair.files]),
        works: unique([...host.works, ...pair.works]),
      });
  }
  return sets.map(({ files, works: shared, isMirror }) => {
    // Changing one alone, when it nearly always comes with the others, is the situation that the lesson is for.
    const known = new Set(shared.map(({ episode }) => episode.conversation));
    const alone = files
      .map((file) => (edits.get(file) ?? []).map(({ work }) => work))
      .filter(
        (own) => own.filter(({ episode }) => known.has(episode.conversation)).length >= MIN_SHARE_OF_RARER * own.length,
      )
      .flatMap((own) => own.filter(({ episode }) => !known.has(episode.conversation)));
    return describe(files, [...shared, ...alone], isMirror);
  });
}

function describe(files: string[], works: Work[], isMirror: boolean): Found {
  const days = new Set(works.map(({ episode }) => isoDate(episode.at))).size;
  return found({
    kind: 'workflow',
    title: `Change ${listed(files.map(code))} together`,
    steps: [...files.map((file) => `Edit ${file}`), 'Keep them in sync: a change to one needs a change to the others'],
    lesson: `Keep ${listed(files.map(code))} in sync: change them together.`,
    files,
    occurrences: works.map((work) =>
      occurrenceIn(
        work,
        work.actions
          .filter(({ file }) => files.includes(file ?? ''))
          .slice(0, 2 * MAX_SET)
          .map(({ step }) => step.id),
      ),
    ),
    keys: files.map((file) => `edit ${file}`),
    saves: isMirror ? 2.5 : 1.5,
    objection:
      !isMirror && days < MIN_DAYS ? 'These are the files of one feature, built over a day or two.' : undefined,
  });
}

function areMirrors(a: string, b: string): boolean {
  const [plainA, plainB] = [a, b].map((path) => path.replace(LANGUAGE, '').replace(/[._-]+(?=[./])/g, ''));
  const [nameA, nameB] = [a, b].map((path) => posix.parse(path).name.toLowerCase());
  const isCommonName = /^(?:index|main|mod|lib|page|package|readme|__init__|\*)$/.test(nameA ?? '');
  const isCopy = nameA === nameB && !isCommonName && a.split('/')[0] !== b.split('/')[0];
  return plainA === plainB || isCopy || (posix.basename(a) === posix.basename(b) && !isCommonName && isDeclaration(a));
}

/** Every package has a README and a manifest, and a sweep over them ties none to another. */
function areNamesakes(a: string, b: string): boolean {
  return posix.basename(a) === posix.basename(b);
}

function inSameFolders(files: string[], pair: string[]): boolean {
  return pair.every((file) => files.some((other) => posix.dirname(other) === posix.dirname(file)));
}
