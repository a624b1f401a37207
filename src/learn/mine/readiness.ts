import { counted } from '../../common/text/cut.js';
import { countConversations } from './pattern.js';
import type { Candidate, Pattern } from './types.js';

export interface Thresholds {
  occurrences: number;
  conversations: number;
}

/** Instructions that the agent is given anyway: a CLAUDE.md, or someone's skill or command. */
export interface Instructions {
  name: string;
  /** Null when they hold in every project. */
  project: string | null;
  text: string;
}

export function judge(
  pattern: Pattern & { id: string },
  thresholds: Thresholds,
  instructions: Instructions[],
): Candidate {
  const conversations = countConversations(pattern.occurrences);
  const whyNot = pattern.objection ?? shortfall(pattern, conversations, thresholds) ?? dictation(pattern, instructions);
  return { ...pattern, conversations, ready: whyNot === undefined, whyNot };
}

function shortfall({ occurrences, foundBy }: Pattern, conversations: number, needed: Thresholds): string | undefined {
  if (foundBy === 'nomination' || (occurrences.length > needed.occurrences && conversations >= needed.conversations))
    return undefined;
  const seen = `${counted(occurrences.length, 'time')} in ${counted(conversations, 'conversation')}`;
  return `Seen ${seen}; it needs more than ${needed.occurrences}, in at least ${needed.conversations}.`;
}

/** Steps that are written down and followed need no skill. A rule that the person still has to repeat does. */
function dictation(
  { kind, commands, files, project, foundBy }: Pattern,
  instructions: Instructions[],
): string | undefined {
  if ((kind !== 'workflow' && kind !== 'request') || foundBy === 'nomination') return undefined;
  const own = commands
    .filter((command) => !/^(?:git|gh) /.test(command))
    .map((command) => command.replace(/^cd \S+ && | ?"?<.*| -.*/g, ''));
  const steps = own.length > 0 ? own : kind === 'workflow' ? files : [];
  const source = instructions.find(
    (each) =>
      (each.project === null || each.project === project) &&
      steps.length > 0 &&
      steps.every((step) => each.text.includes(step)),
  );
  return source && `${source.name} already gives these steps, and the agent follows them.`;
}
