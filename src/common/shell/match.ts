import { type Call, HOLE, namingWords, saysWhatRuns } from './calls.js';

/** `shortened`: the skill leaves out some of the flags, variables or last arguments, and adds none. */
export type Match = 'same' | 'shortened';

/** Leaving one of these out turns a rehearsal into the real thing. */
const REHEARSAL = /^(?:--dry-?run|--help|-h|--version|--check|--noEmit|--no-emit|--simulate)$/;

/** Whether a call that a skill shows is one that was run. */
export function matchCall(shown: Call, ran: Call): Match | undefined {
  if (shown.words[0] !== ran.words[0]) return undefined;
  if (!shown.env.every((wanted) => ran.env.some((set) => fits(wanted, set)))) return undefined;
  if (!shown.writesTo.every((wanted) => ran.writesTo.some((file) => fits(wanted, file)))) return undefined;
  const named = namingWords(ran.words);
  if (shown.words.slice(0, named).some((word, index) => word !== ran.words[index])) return undefined;

  const unused = new Set([...ran.words.keys()].slice(Math.min(named, shown.words.length)));
  const operands = takeFlags(shown.words.slice(named), ran.words, unused);
  if (!operands || !takeOperands(operands, ran.words, unused)) return undefined;
  if ([...unused].some((index) => REHEARSAL.test(ran.words[index] ?? ''))) return undefined;
  return unused.size === 0 && shown.env.length === ran.env.length ? 'same' : 'shortened';
}

/** Pairs each flag with the same one, in any order, and gives the words that remain. */
function takeFlags(shown: string[], ran: string[], unused: Set<number>): string[] | undefined {
  const operands: string[] = [];
  for (let index = 0; index < shown.length; index++) {
    const word = shown[index] ?? '';
    if (!isFlag(word)) {
      operands.push(word);
      continue;
    }
    const place = [...unused].find((other) => ran[other] === word);
    if (place === undefined) return undefined;
    unused.delete(place);
    const value = shown[index + 1];
    if (value !== undefined && !isFlag(value) && unused.has(place + 1) && standsFor(value, ran, place + 1)) {
      unused.delete(place + 1);
      index++;
    }
  }
  return operands;
}

/** Operands keep their order. Only the value of a flag that was left out may be passed over. */
function takeOperands(operands: string[], ran: string[], unused: Set<number>): boolean {
  let next = 0;
  for (const index of [...unused]) {
    const operand = operands[next];
    if (operand === undefined) break;
    if (isFlag(ran[index] ?? '')) continue;
    if (standsFor(operand, ran, index)) {
      unused.delete(index);
      next++;
    } else if (!(unused.has(index - 1) && isFlag(ran[index - 1] ?? ''))) {
      return false;
    }
  }
  return next === operands.length;
}

function standsFor(shown: string, ran: string[], index: number): boolean {
  const word = ran[index] ?? '';
  return shown === word || (!isFlag(word) && !saysWhatRuns(ran, index) && fits(shown, word));
}

function fits(pattern: string, word: string): boolean {
  const [start = '', ...rest] = pattern.split(HOLE);
  const end = rest.pop();
  if (end === undefined) return pattern === word;
  let at = start.length;
  for (const part of rest) {
    at = word.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return word.startsWith(start) && word.endsWith(end) && at <= word.length - end.length;
}

function isFlag(word: string): boolean {
  return /^-\S/.test(word);
}
