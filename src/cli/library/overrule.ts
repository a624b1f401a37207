import { rewriteProposals } from '../../curate/proposals/inbox.js';
import * as journal from '../../library/journal.js';
import { restoreSkill, setPinned } from '../../library/overrule.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { closed } from './wording.js';

export function pin(context: Context, { args }: Input<object>): Promise<Report> {
  return pinAll(context, args, 'pinned');
}

export function unpin(context: Context, { args }: Input<object>): Promise<Report> {
  return pinAll(context, args, 'unpinned');
}

export async function restore(context: Context, { args: [name = ''] }: Input<object>): Promise<Report> {
  const { summary, skills } = await restoreSkill(context, name);
  return report(context, { restored: skills }, [`${summary}. Its idle clock starts again today.`]);
}

export async function undo(context: Context, { args: [name] }: Input<object>): Promise<Report> {
  const { kind, summary, skills } = await journal.undo(context, name);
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
  }
  return report(context, { [state]: names }, lines);
}

async function report(context: Context, json: object, lines: string[]): Promise<Report> {
  await rewriteProposals(context);
  return { json, text: () => closed(context, lines) };
}
