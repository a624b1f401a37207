import { posix } from 'node:path';
import * as tools from './tools.js';

export interface Unwrapped {
  /** The index of the program that does the work. */
  start: number;
  /** The runners and wrappers before it. */
  before: string[];
  /** A wrapper that supplies its surroundings, such as secrets or a container. */
  provider?: string;
}

/** Finds the program behind wrappers. */
export function unwrap(words: string[]): Unwrapped {
  const before: string[] = [];
  let provider: string | undefined;
  for (let start = 0; ; ) {
    const provided = providedAt(words, start);
    const next = provided ?? wrappedAt(words, start);
    if (next === undefined || next >= words.length) return { start, before, provider };
    const program = words[start] ?? '';
    if (provided) provider = program;
    else if (!tools.TRANSPARENT.has(program) || program === 'sudo') before.push(program);
    start = next;
  }
}

function providedAt(words: string[], start: number): number | undefined {
  const program = words[start] ?? '';
  const exec = /^docker(?:-compose)?$/.test(program) ? words.indexOf('exec', start) : -1;
  if (exec > 0 && exec <= start + 4) return afterOptions(words, exec + 1) + 1;
  const dashes = words.indexOf('--', start);
  const isProvider = dashes > 0 && !tools.isKnownProgram(program) && !tools.RUNNERS.has(program);
  return isProvider && tools.PLAIN_WORD.test(words[dashes + 1] ?? '') ? dashes + 1 : undefined;
}

function wrappedAt(words: string[], start: number): number | undefined {
  const [program = '', second = '', third = ''] = words.slice(start, start + 3);
  if (tools.TRANSPARENT.has(program) || tools.RUNNERS.has(program)) return afterOptions(words, start + 1);
  const isManager = tools.SCRIPT_MANAGERS.has(program);
  const verb = isManager ? afterOptions(words, start + 1) : start + 1;
  if (tools.RUNNERS.has(`${posix.basename(program)}:${words[verb]}`)) return afterOptions(words, verb + 1);
  const binary = words[verb] === 'run' ? verb + 1 : verb;
  if (isManager && tools.PACKAGE_BINARIES.has(words[binary] ?? '')) return binary;
  if (tools.isKnownProgram(program) || !tools.PLAIN_WORD.test(program)) return undefined;
  if (tools.WRAPPABLE.has(second)) return start + 1;
  return tools.WRAPPABLE.has(third) && words[start + 3] ? start + 2 : undefined;
}

function afterOptions(words: string[], from: number): number {
  let at = from;
  while (/^-|^\d+[sm]?$|^[A-Z_]+=/.test(words[at] ?? '')) at += tools.EARLY_OPTIONS.has(words[at] ?? '') ? 2 : 1;
  return at;
}
