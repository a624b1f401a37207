import { counted } from '../common/text/cut.js';
import { freshNominations } from '../learn/nominations.js';
import { proposalsFile } from '../library/machines.js';
import { readLogs } from '../logs/ingest.js';
import type { Context } from '../store/context.js';
import { machineTimeZone } from './calendar.js';
import type { TaskName, TaskResult } from './child.js';
import { surveyPlaces } from './sweep.js';

/** What a child can be asked to do. Reading comes often, so the other stages are loaded only when they are needed. */
export const TASKS: Record<TaskName, (context: Context) => Promise<TaskResult>> = {
  read,
  settle,
  proposals,
  harvest,
  curate,
};

async function read(context: Context): Promise<TaskResult> {
  const { stateDir, logDir } = context.paths;
  const { places, prompts, commands, problems } = await readLogs(context);
  const [first] = problems;
  return {
    summary: describeReading(prompts, commands),
    notice: first && `${counted(problems.length, 'log')} skipped, such as ${first.file}: ${first.message}`,
    survey: surveyPlaces(places, [stateDir, logDir], context.now()),
    timeZone: machineTimeZone(),
    proposalsFile: proposalsFile(context),
    hasNomination: freshNominations(context).length > 0,
  };
}

/**
 * Runs once when a conversation has gone quiet, and takes in its last lines, in unwatched folders too. It never runs
 * during a pause or beside a scheduled run, so work that follows a conversation and calls the model belongs here.
 */
async function settle(context: Context): Promise<TaskResult> {
  const { prompts, commands } = await readLogs(context);
  const { afterConversation } = await import('../runs/night/after-conversation.js');
  const results = await afterConversation(context);
  if (!results) return { summary: describeReading(prompts, commands) };
  const { published, waiting, refused, postponed, error } = results;
  const made = { published: names(published), waiting: names(waiting), refused: names(refused) };
  return { summary: `Nominated: ${listed({ ...made, 'left for a night': postponed.map(({ id }) => id) })}.`, error };
}

async function proposals(context: Context): Promise<TaskResult> {
  const { applyTickedProposals } = await import('../curate/proposals/inbox.js');
  await applyTickedProposals(context);
  return {};
}

async function harvest(context: Context): Promise<TaskResult> {
  const { runNight } = await import('../runs/night/night.js');
  const { published, waiting, refused, model, error, failure } = await runNight(context);
  const made = listed({ published: names(published), waiting: names(waiting), refused: names(refused) });
  const summary = `Finished: ${made}; ${counted(model.calls, 'model call')}, $${model.costUsd.toFixed(2)}.`;
  return { summary, error, failure };
}

async function curate(context: Context): Promise<TaskResult> {
  const curator = await import('../runs/weekly.js');
  const { moves, proposals } = await curator.curate(context, curator.judgeFor(context));
  const movedTo = (status: string): string[] => moves.flatMap(({ skill, to }) => (to === status ? skill.name : []));
  const moved = listed({ 'marked stale': movedTo('stale'), archived: movedTo('archived'), revived: movedTo('active') });
  return { summary: `Finished: ${moved}; ${counted(proposals.length, 'proposal')} waiting.` };
}

function describeReading(prompts: number, commands: number): string | undefined {
  return prompts + commands > 0 ? `Read ${counted(prompts, 'prompt')} and ${counted(commands, 'command')}.` : undefined;
}

function names(skills: { name: string }[]): string[] {
  return skills.map(({ name }) => name);
}

function listed(groups: Record<string, string[]>): string {
  const phrases = Object.entries(groups).flatMap(([verb, names]) =>
    names.length ? `${verb} ${names.join(', ')}` : [],
  );
  return phrases.join('; ') || 'no change';
}
