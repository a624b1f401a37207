import { addTo, groupBy, unique, uniqueBy } from '../common/collections.js';
import { type Call, ranCalls, shownCalls } from '../common/shell/calls.js';
import { matchCall } from '../common/shell/match.js';
import { onlyShows } from '../common/shell/programs.js';
import { counted } from '../common/text/cut.js';
import { isoDate } from '../common/time.js';
import { type LibrarySkill, readLibrary } from '../library/library.js';
import type { Context } from '../store/context.js';
import { eventsOfKind } from '../store/conversations.js';
import { addProposal, type NewProposal } from '../store/proposals.js';
import { passagesOf } from '../write/gates/passages.js';
import type { Stock } from './stock.js';

interface Occurrence {
  at: number;
  conversation: string;
}

interface Run extends Occurrence {
  project: string;
  call: Call;
}

/** Of a skill's commands, the share that one conversation must run to count as doing its job. */
const ENOUGH = 2 / 3;
/** Once could be chance. */
const CONVERSATIONS_TO_RESTORE = 2;
const SHELL_BLOCK = /^(?:|sh|bash|zsh|shell|console)$/;

/** Proposes restoring the archived skills that have been called for since, or whose work has been done without them. */
export function proposeRestoringWanted(context: Context, stock: Stock): void {
  const archived = stock.skills.filter(
    ({ status, record }) => status === 'archived' && record?.archivedAt && !record.mergedInto,
  );
  if (archived.length === 0) return;
  const runs = runsSince(context, Math.min(...archived.map(({ record }) => record?.archivedAt ?? 0)));
  for (const skill of archived) {
    proposeRestoring(context, skill, doneWithout(skill, runs), { why: 'Its commands have been run' });
    const calls = [...stock.usesOf(skill), ...stock.failedCallsOf(skill)];
    proposeRestoring(context, skill, calls, { why: 'It has been called for', enough: 1 });
  }
}

/** Proposes restoring an archived skill when its situation has come up again since. Any other skill is left. */
export function noteRecurrence(context: Context, name: string, occurrences: Occurrence[]): void {
  const skill = readLibrary(context).skills.find((one) => one.name === name && one.status === 'archived');
  if (skill) proposeRestoring(context, skill, occurrences, { why: 'What it is for has come up' });
}

function proposeRestoring(
  context: Context,
  { name, record }: LibrarySkill,
  occurrences: Occurrence[],
  { why, enough = CONVERSATIONS_TO_RESTORE }: { why: string; enough?: number },
): void {
  const archivedAt = record?.archivedAt;
  if (archivedAt === undefined || record?.mergedInto) return;
  const conversations = unique(occurrences.filter(({ at }) => at > archivedAt).map(({ conversation }) => conversation));
  if (conversations.length < enough) return;
  const proposal: NewProposal = {
    kind: 'restore',
    subject: `restore ${name} ${archivedAt}`,
    skills: [name],
    title: `Restore ${name}`,
    reason: `${why} in ${counted(conversations.length, 'conversation')} since it was archived on ${isoDate(archivedAt)}.`,
    action: { do: 'restore', skill: name },
    score: conversations.length,
  };
  addProposal(context.db, context.paths.library, proposal, context.now());
}

/** By program. */
function runsSince(context: Context, since: number): Map<string | undefined, Run[]> {
  const runs = eventsOfKind(context.db, 'command', { until: context.now() })
    .filter(({ at, outcome }) => at > since && outcome !== 'denied')
    .flatMap(({ at, conversation, project, command }) =>
      ranCalls(command).map((call) => ({ at, conversation, project, call })),
    );
  return groupBy(runs, ({ call }) => call.words[0]);
}

function doneWithout(skill: LibrarySkill, runs: Map<string | undefined, Run[]>): Occurrence[] {
  const commands = commandsOf(skill);
  const byConversation = new Map<string, Run[]>();
  for (const command of commands) {
    const matching = (runs.get(command.words[0]) ?? []).filter(
      ({ project, call }) => (skill.project ?? project) === project && matchCall(command, call),
    );
    for (const run of uniqueBy(matching, ({ conversation }) => conversation))
      addTo(byConversation, run.conversation, run);
  }
  return [...byConversation.values()].filter(({ length }) => length >= ENOUGH * commands.length).flat();
}

/** Without those that any conversation may run. */
function commandsOf({ body }: LibrarySkill): Call[] {
  const calls = passagesOf(body)
    .filter(({ kind, language = '', text }) =>
      kind === 'block' ? SHELL_BLOCK.test(language) : kind === 'inline' && text.includes(' '),
    )
    .flatMap(({ text }) => shownCalls(text) ?? [])
    .filter(({ words }) => !onlyShows(words) && words[0] !== 'git');
  return uniqueBy(calls, ({ words }) => words.join(' '));
}
