import { addTo, tally } from '../../../common/collections.js';
import { chanceOf } from '../work/chance.js';
import { isDocument, isSourceFile, isTestFile, kindOfFile } from '../work/files.js';
import { type Action, conversationsOf, type Work } from '../work/work.js';

export const NEW_FILE = 'a new file';

const MIN_SHARE = 0.6;
const MIN_CONVERSATIONS = 2;
const MAX_CHANCE = 0.02;

/** Gives the changes that a command follows far more often than chance has it, such as to a generated file's source. */
export function triggerFinder(works: Work[]): (runs: Action[]) => string[] {
  const changes = works.map((work) => changesBefore(work, Infinity)).filter(({ size }) => size > 0);
  const counts = new Map(tally(changes.flatMap((each) => [...each])));
  return (runs: Action[]): string[] => {
    if (runs[0]?.call?.isCheck) return [];
    const following = new Map<string, Action[]>();
    for (const run of runs) for (const change of changesBefore(run.work, run.index)) addTo(following, change, run);
    const tries = Math.max(conversationsOf([...following.values()].flat()), conversationsOf(runs) / 2);
    const likely = [...following]
      .map(([change, where]) => ({
        change,
        hits: conversationsOf(where),
        rate: (counts.get(change) ?? 0) / changes.length,
      }))
      .filter(({ hits }) => hits >= Math.max(MIN_CONVERSATIONS, MIN_SHARE * tries))
      .filter(
        ({ change, hits, rate }) => chanceOf(hits, tries, rate) <= MAX_CHANCE || (hits === tries && isInput(change)),
      )
      .sort((a, b) => b.hits - a.hits || a.rate - b.rate || Number(isKind(a.change)) - Number(isKind(b.change)))
      .map(({ change }) => change);
    const file = likely.find((change) => change !== NEW_FILE);
    // New files of one kind are the same trigger, named better.
    const isAdding = likely.includes(NEW_FILE) && !(file && isKind(file));
    return [...(isAdding ? [NEW_FILE] : []), ...(file ? [file] : [])];
  };
}

function changesBefore({ actions }: Work, end: number): Set<string> {
  const changes = new Set<string>();
  for (const { file, step, index, role } of actions) {
    if (!file || index >= end || role === 'look' || step.kind !== 'edit') continue;
    if (step.created && !isDocument(step.path)) changes.add(NEW_FILE);
    if (isTestFile(file)) continue;
    changes.add(file);
    if (isInput(file) && file.includes('/')) changes.add(kindOfFile(file));
  }
  return changes;
}

/** What generators read: schemas, queries, styles and the like. */
function isInput(change: string): boolean {
  return change !== NEW_FILE && (!isSourceFile(change) || change.endsWith('css'));
}

function isKind(change: string): boolean {
  return change.includes('*');
}
