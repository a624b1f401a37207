import { uniqueBy } from '../../common/collections.js';
import type { Candidate } from '../../learn/mine/types.js';
import { isEveryday, isHandIn, keyOf } from '../runs.js';

/** The files whose change calls for a workflow, when it is of the kind "after changing this, run that". */
export function causesOf({ after, files }: Candidate): string[] {
  return after ? files : [];
}

/** The installed skills of a workflow that is a chain of them. */
export function chainOf({ chain = [] }: Candidate): string[] {
  return chain;
}

/** The commands that make a job what it is: those that no agent runs unprompted, or else its checks. */
export function mainCommands(commands: string[]): string[] {
  const distinct = uniqueBy(commands, keyOf);
  const particular = distinct.filter((command) => !isEveryday(command));
  return particular.length > 0 ? particular : distinct.filter((command) => !isHandIn(command));
}

/** A command by its program and subcommands. */
export function shortForm(command: string): string {
  return command.replace(/^cd \S+ && /, '').replace(/ (?:-|["']?<|[A-Z_]+=).*/, '');
}
