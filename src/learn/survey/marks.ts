import { dirname } from 'node:path';
import { groupBy, unique } from '../../common/collections.js';
import { EVERYDAY_TERMS } from '../mine/requests/clauses.js';
import { termsIn } from '../mine/requests/terms.js';
import type { Pattern } from '../mine/types.js';
import { callsOf } from '../mine/work/calls.js';
import type { Sighting } from './sighting.js';

const GENERIC = new Set(
  termsIn('fix update add create run remove check write error fail found 更新 修正 新增 添加 執行 执行 追加'),
);
const MIN_SHARE = 1 / 4;

/** The words by which one sighting can be told to be like another. */
export function tellingTerms(text: string): string[] {
  return termsIn(text).filter((term) => !GENERIC.has(term) && !EVERYDAY_TERMS.has(term));
}

/**
 * The sightings that count. Each must share a word or a step with a quarter of them all, in another conversation too,
 * or with the counted pattern they join. One wish may come in quite other words, so a word of its name will do as well.
 */
export function corroborated<Seen extends Sighting>(sightings: Seen[], host?: Pattern): Seen[] {
  const holders = groupBy(
    sightings.flatMap((sighting) => marksOf(sighting).map((mark) => ({ mark, sighting }))),
    ({ mark }) => mark,
  );
  const common = new Set(host ? marksOfPattern(host) : []);
  for (const [mark, held] of holders) {
    const conversations = new Set(held.map(({ sighting }) => sighting.conversation));
    if (conversations.size > 1 && held.length >= MIN_SHARE * sightings.length) common.add(mark);
  }
  const isNamed = ({ name, terms }: Seen): boolean => tellingTerms(name).some((term) => terms.includes(term));
  return sightings.filter((sighting) => isNamed(sighting) || marksOf(sighting).some((mark) => common.has(mark)));
}

export function marksOf({ terms, steps }: Sighting): string[] {
  // Files that mirror each other differ from one time to the next, and their folders do not.
  const folders = unique(steps.flatMap(({ type, text }) => (type === 'edit' ? dirname(text) : []))).sort();
  return unique([
    ...terms,
    ...steps.flatMap(({ key, isEveryday }) => (isEveryday ? [] : `step ${key}`)),
    ...(folders.length > 1 ? [`folders ${folders.join(' ')}`] : []),
  ]);
}

export function marksOfPattern({ phrases, commands, files, failure }: Pattern): string[] {
  const calls = commands.flatMap((command) => callsOf(command.replace(/<[\w -]+>/g, '0')));
  return [
    ...tellingTerms(failure?.needle ?? phrases.slice(0, 3).join(' ')),
    ...calls.map(({ key }) => `step ${key}`),
    ...files.map((file) => `step edit ${file}`),
  ];
}
