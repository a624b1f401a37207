import { commonest, groupBy } from '../../collections.js';
import type { Action } from './work.js';

const RECENT = 12;
const MAX_LITERAL = 70;
const PLACEHOLDER_AFTER: Record<string, string> = { '-m': 'message', '-b': 'branch', origin: 'branch', '-o': 'file' };

/**
 * One real run that stands for many of the same command: the usual spelling among the latest, with a placeholder for
 * each argument that varies. Nothing is put together from several runs, so the result still matches one that happened.
 */
export function typicalCommand(actions: Action[]): string {
  const recent = actions.slice(-RECENT).reverse();
  const runs = recent.map(({ call }) => withoutRoot(call?.written ?? []));
  const bySpelling = groupBy(recent.keys(), (index) => `${recent[index]?.call?.form} ${optionsOf(runs[index] ?? [])}`);
  const usual = [...bySpelling.values()].reduce((best, indexes) => (indexes.length > best.length ? indexes : best), []);
  const spelling = commonest(usual.map((index) => runs[index]?.length));
  const chosen = usual.find((index) => runs[index]?.length === spelling) ?? 0;
  const run = runs[chosen] ?? [];
  const named = (recent[chosen]?.call?.named ?? 1) - ((recent[chosen]?.call?.written.length ?? 0) - run.length);

  const isSteady = (has: (word: string) => boolean): boolean =>
    runs.filter((other) => other.some(has)).length * 2 > runs.length;
  const words = run.map((word, index) => {
    const isShort = word.length <= MAX_LITERAL && !word.includes('\n') && !word.includes('[REDACTED');
    const isFixed = (index < named && !word.includes('=')) || /^-[^=]*$/.test(word);
    if (isFixed || (isShort && isSteady((other) => other === word))) return word;
    const assigned = /^(-*\w[\w-]*[=:])(?!\/\/)/.exec(word)?.[1];
    if (assigned) return `${assigned}<value>`;
    const folder = /^[\w.-]+(?:\/[\w.-]+)*\/(?=[^/]+\/?$)/.exec(word)?.[0];
    if (folder && run[0] === 'rm' && isSteady((other) => other.startsWith(folder))) return `${folder}<name>`;
    return placeholder(word, run[index - 1] ?? '');
  });
  const cwd = commonest(recent.map((action) => action.cwd));
  const isPlaced = cwd && !/^[~/.]|\s/.test(cwd) && cwd === recent[chosen]?.cwd && isSteadyFolder(recent, cwd);
  return `${isPlaced ? `cd ${cwd} && ` : ''}${words.join(' ')}`;
}

function isSteadyFolder(actions: Action[], cwd: string): boolean {
  return actions.filter((action) => action.cwd === cwd).length >= 0.7 * actions.length;
}

function withoutRoot(words: string[]): string[] {
  const at = words.indexOf('-C');
  return at > 0 && words[at + 1] === '.' ? words.toSpliced(at, 2) : words;
}

function optionsOf(words: string[]): string {
  return words.flatMap((word) => /^-[\w-]+/.exec(word) ?? []).join(' ');
}

function placeholder(word: string, before: string): string {
  const option = /^--([a-z][a-z-]+)$/.exec(before)?.[1];
  const kind = /^\d+$/.test(word)
    ? 'number'
    : /^['"]?https?:/.test(word)
      ? 'url'
      : /^\S*[/.]\S*$/.test(word)
        ? 'path'
        : 'value';
  const name = `<${PLACEHOLDER_AFTER[before] ?? (kind === 'value' || kind === 'number' ? option : undefined) ?? kind}>`;
  return /^['"]/.test(word) ? `"${name}"` : name;
}
