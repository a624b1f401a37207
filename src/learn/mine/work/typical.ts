import { commonest, groupBy, sum } from '../../../common/collections.js';
import { isSourceFile } from './files.js';
import { type Action, skipsCheck } from './work.js';

interface Run extends Pick<Action, 'key' | 'cwd'> {
  words: string[];
  named: number;
  spelling: string;
}

const RECENT = 12;
const LITERAL = /^(?!.*\[REDACTED).{0,70}$/;
// With a single run to go by, these are taken to vary: ids, sentences, and the files of that day's work.
const ONE_OFF = /\d{2}|\s|\/.*\.\w+$/;
const VARIABLE = /^[A-Z_]+=/;
const NAME_BY_COMMAND: Record<string, string> = {
  'git push': 'branch',
  'git checkout': 'branch',
  'git tag': 'tag',
  'git add': 'path',
  'git log': 'range',
};

/**
 * One real run that stands for many of the same command: the usual spelling among the latest, with a placeholder for
 * each argument that varies. Nothing is put together from several runs, so the result still matches one that happened.
 */
export function typicalCommand(actions: Action[]): string {
  const honest = actions.filter((action) => !skipsCheck(action));
  const runs = (honest.length > 0 ? honest : actions).slice(-RECENT).reverse().map(toRun);
  const isSteady = (has: (word: string) => boolean): boolean =>
    2 * runs.filter(({ words }) => words.some(has)).length > runs.length;
  const isStaging = runs[0]?.key === 'git add';
  const isKept = (word: string): boolean =>
    /^-[^=]*$/.test(word) ||
    (!(isStaging && isSourceFile(word)) &&
      LITERAL.test(word) &&
      isSteady((other) => other === word) &&
      (runs.length > 1 || VARIABLE.test(word) || !ONE_OFF.test(word)));
  const usual = [...groupBy(runs, ({ spelling }) => spelling).values()].reduce((a, b) => (b.length > a.length ? b : a));
  const score = ({ words }: Run): number => sum(words.map((word) => (isKept(word) ? 2 : -1)));
  const start = ({ words, named }: Run): string | undefined => words[named];
  const usualStart = commonest(usual.map(start));
  const likeness = (run: Run): number => score(run) + Number(start(run) === usualStart) / 2;
  const { words, named, cwd, key } = usual.reduce((a, b) => (likeness(b) > likeness(a) ? b : a));

  const shown = words.map((word, index) => {
    if ((index < named && !word.includes('=')) || isKept(word)) return word;
    const assigned = /^(-*\w[\w-]*=|-[\w-]+:)/.exec(word)?.[1];
    if (assigned) return `${assigned}<value>`;
    const folder = /^[\w.-]+(?:\/[\w.-]+)*\/(?=[^/]+\/?$)/.exec(word)?.[0];
    if (folder && key.startsWith('rm ') && isSteady((other) => other.startsWith(folder))) return `${folder}<name>`;
    const name = `<${NAME_BY_COMMAND[key] ?? nameOf(word, words[index - 1] ?? '')}>`;
    return /^['"]/.test(word) ? `"${name}"` : name;
  });
  const isPlaced = /^\w\S*$/.test(cwd) && runs.filter((run) => run.cwd === cwd).length >= 0.7 * runs.length;
  return `${isPlaced ? `cd ${cwd} && ` : ''}${shown.join(' ')}`;
}

function toRun({ call, cwd, key }: Action): Run {
  const written = call?.written ?? [];
  const at = written.indexOf('-C');
  const words = at > 0 && written[at + 1] === '.' ? written.toSpliced(at, 2) : written;
  const options = words.flatMap((word) => /^-[\w-]+/.exec(word) ?? []).join(' ');
  return {
    words,
    named: (call?.named ?? 1) - (written.length - words.length),
    spelling: `${call?.form} ${options}`,
    cwd,
    key,
  };
}

function nameOf(word: string, before: string): string {
  if (/^['"]?https?:/.test(word)) return 'url';
  if (/^\S*(?:\/|\.[a-z]{1,5}$)\S*$/.test(word)) return 'path';
  if (/^\d+$/.test(word) && !before.startsWith('--')) return 'number';
  return before === '-m' ? 'message' : (/^--([a-z][a-z-]+)$/.exec(before)?.[1] ?? 'value');
}
