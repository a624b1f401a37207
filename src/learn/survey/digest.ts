import { groupBy, uniqueBy } from '../../common/collections.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { recoveryFrom } from '../mine/pitfalls/cures.js';
import { ownWords } from '../mine/requests/clauses.js';
import { isDeclaration, isTestFile } from '../mine/work/files.js';
import { type Action, didWork, isNotable, type Work } from '../mine/work/work.js';

/** An episode as the model is shown it. */
export interface Digest {
  work: Work;
  /** The person's own words, without what they pasted. */
  typed: string;
  /** The steps shown, which the model cites by number from 1. */
  actions: Action[];
  text: string;
}

const TYPED_HEAD = 220;
// A standing request is often the last sentence of a long prompt.
const TYPED_TAIL = 140;
const TOPIC = 70;
const STEP = 90;
const ERROR = 110;
const MAX_STEPS = 8;
const MAX_SOURCE_FILES = 3;

/** `explained` holds the failures that a ready pitfall accounts for. Nothing is given when nothing is left to show. */
export function digestOf(work: Work, explained: Set<string>, scrub: (text: string) => string): Digest | undefined {
  const { request, topic } = work.episode;
  // What follows a slash command is an order to that command, and no wish of the person's.
  const typed = /^\/[\w:-]+(?: |$)/.test(request) ? '' : scrub(ownWords(request)).trim();
  const actions = tellingActions(work, explained);
  if (!typed && actions.every(({ step }) => step.kind === 'skill')) return undefined;
  const brief = (text: string, limit: number): string => cut(oneLine(scrub(text)), limit);
  const heading = [
    typed && `typed ${JSON.stringify(headAndTail(oneLine(typed)))}`,
    topic && `plan: ${brief(topic, TOPIC)}`,
  ];
  const steps = actions.map((action, index) => {
    const { call, file, step, cwd, outcome } = action;
    const what = call ? `${cwd && `(in ${cwd}) `}${call.written.join(' ')}` : file ? `edit ${file}` : action.key;
    const error = outcome === 'failed' ? ` → ${JSON.stringify(brief(errorOf(action), ERROR))}` : '';
    return `\n ${index + 1} ${step.outcome === 'failed' ? 'FAILED ' : ''}${brief(what, STEP)}${error}`;
  });
  return { work, typed, actions, text: heading.filter(Boolean).join(' ') + steps.join('') };
}

export function errorOf({ step }: Action): string {
  return step.output?.split('\n', 1)[0] ?? '';
}

/** Failures and their cures first, then what is particular to the project, then a few of the files changed. */
function tellingActions({ actions }: Work, explained: Set<string>): Action[] {
  const failed = actions.filter(
    (action) => action.call && action.role !== 'look' && !didWork(action) && !explained.has(action.step.id),
  );
  const culprits = [...groupBy(failed, ({ step }) => step).values()].map(
    (line) => line.find(({ call, role }) => call?.isCheck || role === 'particular') ?? (line.at(-1) as Action),
  );
  const failures = uniqueBy(culprits.filter(errorOf), ({ key }) => key).slice(0, 2);
  const cures = failures.flatMap((failure) =>
    recoveryFrom(failure)
      .cures.map(({ action }) => action)
      .filter(({ work }) => work === failure.work)
      .slice(0, 2),
  );
  const worked = actions.filter((action) => didWork(action) && action.role !== 'look');
  const free = uniqueBy(
    worked.filter(({ dictated }) => !dictated),
    ({ key }) => key,
  ).filter(({ key }) => !cures.some((cure) => cure.key === key));
  const files = free.filter(({ file }) => file && !isTestFile(file) && !isDeclaration(file));
  const ranked = new Set([
    ...failures,
    ...cures,
    ...free.filter(({ role, step }) => role === 'particular' || step.kind === 'skill'),
    ...free.filter((action) =>
      action.file ? isDeclaration(action.file) && !isTestFile(action.file) : isNotable(action),
    ),
    ...files.slice(0, MAX_SOURCE_FILES),
  ]);
  return [...ranked].slice(0, MAX_STEPS).sort((a, b) => a.index - b.index);
}

function headAndTail(text: string): string {
  if (text.length <= TYPED_HEAD + TYPED_TAIL) return text;
  return `${cut(text, TYPED_HEAD)} ${text.slice(-TYPED_TAIL).toWellFormed()}`;
}
