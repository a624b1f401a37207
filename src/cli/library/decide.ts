import { agentVariable } from '../../common/agent.js';
import { unique } from '../../common/collections.js';
import { HarvestError, UsageError } from '../../common/errors.js';
import { acceptDrafts, type DecisionResult, decide } from '../../curate/proposals/decide.js';
import { rewriteProposals } from '../../curate/proposals/inbox.js';
import { describeRoom, measureRoom } from '../../curate/room.js';
import { takeStock } from '../../curate/stock.js';
import { findSkill, homeName, readLibrary } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { closed } from './wording.js';

const RELOAD = 'In a conversation that is already open, type /reload-plugins to see the change.';

export async function accept(context: Context, { args, options }: Input<{ all?: boolean }>): Promise<Report> {
  if (args.length === 0 && !options.all)
    throw new UsageError('Name a draft or a proposal, or give --all. harvest review shows what waits.');
  const byAgent = Boolean(agentVariable(context.env));
  const named = await decideAll(context, args, 'accept');
  const { outcomes, left } = options.all ? await acceptDrafts(context, { byAgent }) : { outcomes: [], left: [] };
  const room = measureRoom(context, takeStock(context));
  if (room.ours > room.allowed || room.cut.length > 0) context.reporter.say(describeRoom(room));
  return report(context, 'accepted', [...named, ...outcomes], left);
}

export async function reject(context: Context, { args, options }: Input<{ reason?: string }>): Promise<Report> {
  return report(context, 'rejected', await decideAll(context, args, 'reject', options.reason));
}

export async function restore(context: Context, { args }: Input<object>): Promise<Report> {
  const outcomes = await decideAll(context, args, 'restore');
  if (!outcomes.some(({ done }) => done)) throw new HarvestError(outcomes.map(({ message }) => message).join('\n'));
  const library = readLibrary(context);
  return report(
    context,
    'restored',
    outcomes.map((outcome) => {
      const skill = outcome.done && findSkill(library, outcome.id);
      return skill && skill.status !== 'draft'
        ? { ...outcome, id: homeName(skill), message: `${outcome.message} Its idle clock starts again today.` }
        : outcome;
    }),
  );
}

function decideAll(
  context: Context,
  ids: string[],
  verdict: DecisionResult['verdict'],
  reason?: string,
): Promise<DecisionResult[]> {
  const byAgent = Boolean(agentVariable(context.env));
  const decisions = unique(ids).map((id) => ({ id, verdict, reason, byAgent }));
  return decide(context, decisions);
}

async function report(context: Context, key: string, outcomes: DecisionResult[], left: string[] = []): Promise<Report> {
  await rewriteProposals(context);
  const done = outcomes.filter((outcome) => outcome.done);
  const failed = outcomes.filter((outcome) => !outcome.done);
  for (const { message } of failed) context.reporter.say(message);
  const lines = [
    ...done.map(({ message }) => message),
    ...(key === 'accepted' && done.length > 0 && !context.dryRun ? [RELOAD] : []),
    ...left.map((name) => `Left ${name}, which may be risky. Read it in harvest review, or accept it by name.`),
  ];
  return {
    json: { [key]: done.map(({ id }) => id), left, failed: failed.map(({ id, message }) => ({ id, message })) },
    text: () => (outcomes.length + left.length === 0 ? 'No draft waits.' : closed(context, lines)),
    exitCode: failed.length > 0 ? 1 : 0,
  };
}
