import { groupBy, unique, uniqueBy } from '../../common/collections.js';
import { type Call, HOLE, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { matchCall } from '../../common/shell/match.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import { claimsOf, flagsOffered, type Stance, type Vocabulary } from './claims.js';
import type { Grounds, RanCommand } from './grounds.js';
import { passagesOf } from './passages.js';
import { isAmong, preferenceProblems } from './preferences.js';

export interface Grounding {
  problems: string[];
  /** Commands that were run, in logs that do not say how they ended. */
  unconfirmed: string[];
  /** For each command that is shown, the latest run that bears it out. */
  proofs: RanCommand[];
}

type Ran = Call & { run: RanCommand };
type Support = RanCommand | 'vouched' | 'contradicted' | 'unseen';

/** Prepares the grounds once, and gives the check. What `parents` show counts as grounded. */
export function groundingCheck(
  grounds: Grounds,
  parents: string[] = [],
): (markdown: string, quotes?: string[]) => Grounding {
  const ran: Ran[] = grounds.commands.flatMap((run) => ranCalls(run.command).map((call) => ({ ...call, run })));
  const byProgram = groupBy(ran, (call) => call.words[0] ?? '');
  const words = new Set(ran.flatMap((call) => call.words));
  const vocabulary: Vocabulary = {
    programs: new Set(byProgram.keys()),
    isQuoted: (text) => words.has(text) || (text.includes(' ') && grounds.outputs.some((out) => out.startsWith(text))),
  };
  const inherited = claimsOf(parents.flatMap(passagesOf), vocabulary).flatMap(({ command, stance }) =>
    (shownCalls(command) ?? []).map((call) => ({ call, stance })),
  );
  const typed = grounds.prompts.map(plainWords);
  const said = [...typed, ...parents.map(plainWords)];

  const supportFor = (call: Call, stance: Stance): Support => {
    const isInherited = inherited.some(
      (old) => (old.stance === stance || stance === 'mentions') && matchCall(call, old.call),
    );
    if (isInherited) return 'vouched';
    const support = weigh(call, stance, byProgram.get(call.words[0] ?? '') ?? []);
    // The person may forbid a command that no agent has run.
    return support === 'unseen' && stance === 'mentions' && isAmong(call.words.join(' '), typed) ? 'vouched' : support;
  };

  return (markdown, quotes = []) => {
    const passages = passagesOf(markdown);
    const problems = preferenceProblems(passages, quotes, said);
    for (const { flag, isPitfall } of flagsOffered(passages)) {
      const sources = [...grounds.prompts, ...parents, ...(isPitfall ? grounds.outputs : [])];
      if (words.has(flag) || sources.some((text) => text.includes(flag))) continue;
      problems.push(`The flag \`${flag}\` matches no command in the evidence.`);
    }
    const unconfirmed: string[] = [];
    const proofs: RanCommand[] = [];
    for (const { command, stance } of claimsOf(passages, vocabulary)) {
      const calls = shownCalls(command);
      if (!calls && !parents.some((parent) => parent.includes(command))) {
        problems.push(`\`${cut(oneLine(command), 120)}\` is not a whole shell command.`);
      }
      for (const call of calls ?? []) {
        const support = supportFor(call, stance);
        const shown = cut(oneLine(calls?.length === 1 && !command.trim().includes('\n') ? command : spell(call)), 160);
        if (support === 'unseen' || support === 'contradicted') problems.push(describe(shown, call, stance, support));
        if (typeof support === 'string') continue;
        proofs.push({ command: shown, outcome: support.outcome, conversation: support.conversation, at: support.at });
        if (support.outcome === 'unknown' && stance !== 'mentions') unconfirmed.push(shown);
      }
    }
    return {
      problems: unique(problems),
      unconfirmed: unique(unconfirmed),
      proofs: uniqueBy(proofs, ({ command, outcome }) => `${outcome} ${command}`),
    };
  };
}

function weigh(call: Call, stance: Stance, ran: Ran[]): Support {
  const matches = groupBy(ran, (other) => matchCall(call, other));
  // What a longer form left out may be the very cure, so it speaks only where the form shown was never run.
  const runs = (matches.get('same') ?? matches.get('shortened'))?.map(({ run }) => run);
  if (!runs) return 'unseen';
  const wanted = stance === 'works' ? 'ok' : 'failed';
  return (
    runs.find(({ outcome }) => stance === 'mentions' || outcome === wanted) ??
    runs.find(({ outcome }) => outcome === 'unknown') ??
    'contradicted'
  );
}

function describe(shown: string, call: Call, stance: Stance, support: Support): string {
  if (support === 'contradicted') {
    return stance === 'fails'
      ? `\`${shown}\` is shown as failing, but it never failed in the evidence.`
      : `\`${shown}\` is shown as a step, but it never succeeded in the evidence.`;
  }
  const hasHole = call.words.some((word) => word.includes(HOLE));
  const hint = hasHole ? ' A placeholder stands for one argument, never a program, subcommand or flag.' : '';
  return `\`${shown}\` matches no command in the evidence.${hint}`;
}

function spell({ env, words, writesTo }: Call): string {
  return [...env, ...words, ...writesTo.map((file) => `> ${file}`)].join(' ').replaceAll(HOLE, '<…>');
}
