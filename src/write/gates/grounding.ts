import { groupBy, unique } from '../../collections.js';
import type { Outcome } from '../../store/event-types.js';
import { cut, oneLine } from '../../text/cut.js';
import { type Call, HOLE, ranCalls, shownCalls } from './calls.js';
import { type Claim, claimsOf, type Stance, type Vocabulary } from './claims.js';
import { type Grounds, plainWords } from './grounds.js';
import { matchCall } from './match.js';
import { type Passage, passagesOf } from './passages.js';

export interface Grounding {
  problems: string[];
  /** Commands that were run, in logs that do not say how they ended. */
  unconfirmed: string[];
}

type Ran = Call & { outcome: Outcome };
type Support = 'confirmed' | 'unconfirmed' | 'contradicted' | 'unseen';

const ATTRIBUTION =
  /\b(?:user|person|owner|maintainer)(?:['’]s (?:words|preference|rule)| (?:has |always |explicitly |repeatedly )*(?:said|says|asked|wants|prefers|insists|requires|expects|corrected))\b/i;
const CONDITIONAL = /\b(?:if|when|whenever|unless|once|after|what)\b/i;

/** Prepares the grounds once, and gives the check. What `parents` show counts as grounded. */
export function groundingCheck(
  grounds: Grounds,
  parents: string[] = [],
): (markdown: string, quotes?: string[]) => Grounding {
  const ran: Ran[] = grounds.commands.flatMap(({ command, outcome }) =>
    ranCalls(command).map((call) => ({ ...call, outcome })),
  );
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
  const known = [...typed, ...parents.map(plainWords)];

  const supportFor = (call: Call, stance: Stance): Support => {
    const isInherited = inherited.some(
      (old) => (old.stance === stance || stance === 'mentions') && matchCall(call, old.call),
    );
    if (isInherited) return 'confirmed';
    const support = weigh(call, stance, byProgram.get(call.words[0] ?? '') ?? []);
    const isNamedByPerson = stance === 'mentions' && isAmong(call.words.join(' '), typed);
    return support === 'unseen' && isNamedByPerson ? 'confirmed' : support;
  };

  return (markdown, quotes = []) => {
    const passages = passagesOf(markdown);
    const problems = preferenceProblems(passages, quotes, known);
    const unconfirmed: string[] = [];
    for (const claim of claimsOf(passages, vocabulary)) {
      const calls = shownCalls(claim.command);
      if (!calls && !parents.some((parent) => parent.includes(claim.command))) {
        problems.push(`\`${cut(oneLine(claim.command), 120)}\` is not a whole shell command.`);
      }
      for (const call of calls ?? []) {
        const support = supportFor(call, claim.stance);
        const shown = calls?.length === 1 && !claim.command.trim().includes('\n') ? claim.command : spell(call);
        if (support === 'unconfirmed') unconfirmed.push(oneLine(shown));
        else if (support !== 'confirmed') problems.push(describe(cut(oneLine(shown), 160), call, claim, support));
      }
    }
    return { problems: unique(problems), unconfirmed: unique(unconfirmed) };
  };
}

function weigh(call: Call, stance: Stance, ran: Ran[]): Support {
  const matches = groupBy(ran, (other) => matchCall(call, other));
  const [same, shortened] = [matches.get('same') ?? [], matches.get('shortened') ?? []];
  if (same.length + shortened.length === 0) return 'unseen';
  if (stance === 'mentions') return 'confirmed';
  // What a longer form left out may be the very cure, so it speaks only where the form shown was never run.
  const outcomes = new Set((same.length > 0 ? same : shortened).map((other) => other.outcome));
  if (outcomes.has(stance === 'works' ? 'ok' : 'failed')) return 'confirmed';
  return outcomes.has('unknown') ? 'unconfirmed' : 'contradicted';
}

function describe(shown: string, call: Call, { stance }: Claim, support: Support): string {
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

/** What is put in the person's mouth must be in a prompt that they typed. */
function preferenceProblems(passages: Passage[], quotes: string[], typed: string[]): string[] {
  const attributions = passages
    .flatMap((passage) => (passage.kind === 'prose' ? passage.text.split(/(?<=\.) (?=[A-Z])/) : []))
    .flatMap((sentence) => {
      const found = ATTRIBUTION.exec(sentence);
      if (!found || CONDITIONAL.test(sentence.slice(0, found.index))) return [];
      return [{ sentence, quoted: /["“]([^"“”]{4,})["”]/.exec(sentence.slice(found.index))?.[1] }];
    });
  const misquoted = [...quotes, ...attributions.flatMap(({ quoted }) => quoted ?? [])]
    .filter((quote) => !quote.split(/…|\.{3}|§/).every((part) => isAmong(part, typed)))
    .map((quote) => `"${cut(oneLine(quote), 120)}" is not something that the person typed.`);
  const unsupported = attributions
    .filter(({ sentence, quoted }) => !quoted && quotes.length === 0 && !echoes(sentence, typed))
    .map(({ sentence }) => `"${cut(sentence, 120)}" cites nothing that the person typed.`);
  return [...misquoted, ...unsupported];
}

function isAmong(text: string, typed: string[]): boolean {
  const wanted = plainWords(text);
  return typed.some((prompt) => prompt.includes(wanted));
}

/** Whether one prompt has at least a third of the sentence's longer words. */
function echoes(sentence: string, typed: string[]): boolean {
  const words = plainWords(sentence.replace(ATTRIBUTION, ''))
    .split(' ')
    .filter((word) => word.length > 3);
  return typed.some((prompt) => words.filter((word) => prompt.includes(word.slice(0, 5))).length * 3 >= words.length);
}
