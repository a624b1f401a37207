import { sharedCount } from '../../../common/collections.js';
import { VERBS } from '../requests/clauses.js';
import { stem } from '../requests/terms.js';
import { isKnownProgram } from '../work/tools.js';
import type { Action, Work } from '../work/work.js';
import { NEW_FILE } from './triggers.js';

interface Way {
  runs: Action[];
  program: string;
  /** What it is known by: the telling words of its name, and the file that calls for it. */
  marks: Set<string>;
  episodes: Set<Work>;
}

const MAX_OVERLAP = 0.25;
const SAYS_NOTHING = /^(?:scripts?|tools?|local|prod|production|stag(?:e|ing)|setup|main|compose|exec)$/;

/** Joins the runs of commands that do one step in different ways, such as `make schema` and `schemagen build`. */
export function joinVariants(anchors: Action[][], triggersOf: (runs: Action[]) => string[]): Action[][] {
  const joined: Way[] = [];
  for (const runs of anchors) {
    const { key = '', base = '' } = runs[0]?.call ?? {};
    const [program = ''] = base.split(' ');
    const words = [...(key.match(/\w+=/g) ?? []), base]
      .flatMap((name) => name.toLowerCase().split(/[^a-z]+/))
      .filter(isTelling);
    const marks = new Set([...words, ...triggersOf(runs).filter((trigger) => trigger !== NEW_FILE)]);
    const way = { runs, program, marks, episodes: new Set(runs.map(({ work }) => work)) };
    const host = joined.find((other) => areAlternatives(other, way));
    if (!host) joined.push(way);
    else {
      host.runs = [...host.runs, ...runs.filter(({ work }) => !host.episodes.has(work))];
      host.episodes = new Set([...host.episodes, ...way.episodes]);
    }
  }
  return joined.map(({ runs }) => runs);
}

function isTelling(word: string): boolean {
  return word.length > 3 && !VERBS.has(stem(word)) && !isKnownProgram(word) && !SAYS_NOTHING.test(word);
}

/** Steps of one procedure come together, and a command that replaced another comes after it. */
function areAlternatives(usual: Way, other: Way): boolean {
  const isSameTool = usual.program === other.program && !isKnownProgram(usual.program);
  if (isSameTool || sharedCount(usual.marks, other.marks) === 0) return false;
  const isAfter = (a: Way, b: Way): boolean => (a.runs[0]?.step.at ?? 0) > (b.runs.at(-1)?.step.at ?? 0);
  const isSuccession = other.runs.length > 2 && (isAfter(usual, other) || isAfter(other, usual));
  return !isSuccession && sharedCount(usual.episodes, other.episodes) <= MAX_OVERLAP * other.episodes.size;
}
