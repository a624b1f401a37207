import { agentVariable } from '../../common/agent.js';
import { UsageError } from '../../common/errors.js';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { rewriteProposals } from '../../curate/proposals/inbox.js';
import * as journal from '../../library/journal.js';
import { findSkill, readLibrary } from '../../library/library.js';
import { setPinned } from '../../library/overrule.js';
import { undoRun } from '../../library/undo-run.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { closed } from './wording.js';

export function pin(context: Context, { args }: Input<object>): Promise<Report> {
  return pinAll(context, args, 'pinned');
}

export function unpin(context: Context, { args }: Input<object>): Promise<Report> {
  return pinAll(context, args, 'unpinned');
}

export async function undo(context: Context, { args: [name], options }: Input<{ run?: boolean }>): Promise<Report> {
  const byAgent = Boolean(agentVariable(context.env));
  if (options.run && name) throw new UsageError('Give either a name or --run.');
  if (options.run) {
    const { undone, left } = await undoRun(context, { byAgent });
    for (const message of left) context.reporter.say(message);
    const json = { undone: undone.map(({ kind, summary, skills }) => ({ kind, summary, skills })), left };
    const lines = undone.map(({ summary }) => `  ${summary}`);
    const first = undone.at(-1);
    const heading = first ? [`Undid ${counted(undone.length, 'change')} of the run of ${isoDate(first.at)}:`] : [];
    return { ...(await report(context, json, [...heading, ...lines])), exitCode: left.length > 0 ? 1 : 0 };
  }
  const { kind, summary, skills } = await journal.undo(context, name, { byAgent });
  const lines = [`Undid: ${summary}.`];
  if (kind === 'stale' || kind === 'archive') {
    lines.push(`It is still unused, so the curator will do the same again. To prevent that: harvest pin ${skills[0]}`);
  }
  return report(context, { undone: { kind, summary, skills } }, lines);
}

async function pinAll(context: Context, names: string[], state: 'pinned' | 'unpinned'): Promise<Report> {
  const lines: string[] = [];
  for (const name of names) {
    const change = await setPinned(context, name, state === 'pinned');
    lines.push(change ? `${change.summary}.` : `${name} is already ${state}.`);
    if (state === 'pinned' && findSkill(readLibrary(context), name)?.status === 'archived')
      lines.push(`It is archived, and a pin does not bring it back. To use it again: harvest restore ${name}`);
  }
  return report(context, { [state]: names }, lines);
}

async function report(context: Context, json: object, lines: string[]): Promise<Report> {
  await rewriteProposals(context);
  return { json, text: () => closed(context, lines) };
}
