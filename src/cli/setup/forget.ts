import { UsageError } from '../../common/errors.js';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { dropEntries } from '../../daemon/log.js';
import { readLogs } from '../../logs/ingest.js';
import { erase, type Loss, lift, lossOf, wasForgotten, wipe } from '../../runs/forget/forget.js';
import type { SkillFate } from '../../runs/forget/skills.js';
import { type ForgetTarget, findTarget, nothingNamed } from '../../runs/forget/target.js';
import type { Context } from '../../store/context.js';
import { countSessions } from '../../store/conversations.js';
import type { Input, Report } from '../action.js';
import { confirmErasing } from './questions.js';

interface Options {
  yes?: boolean;
  keepSkills?: boolean;
  lift?: boolean;
}

const FOLDERS_SHOWN = 5;

export async function forget(context: Context, { args, options }: Input<Options>): Promise<Report> {
  const what = args[0]?.trim() ?? '';
  if (!what) throw new UsageError('Name a project or a conversation, as in: harvest forget client-portal');
  if (context.asOf !== undefined) throw new UsageError('Forgetting takes every date. Leave out --as-of.');
  if (options.lift) return lifted(context, what);
  if (!findTarget(context, what) && wasForgotten(context, what)) return alreadyForgotten(context, what);

  // A conversation that has only just been held must be known before it can be kept out.
  await readLogs(context);
  const find = (): ForgetTarget => {
    const target = findTarget(context, what);
    if (!target) throw nothingNamed(context, what);
    return target;
  };
  const choices = { keepSkills: options.keepSkills ?? false };
  const foreseen = lossOf(context, find(), choices);
  if (context.dryRun) return { json: { ...foreseen, erased: false }, text: () => describe(foreseen, 'Would erase') };
  if (!options.yes) await askFirst(context, foreseen);

  const loss = await erase(context, find, choices);
  dropEntries(context.paths.logDir, mentions(loss));
  const text = (): string => [options.yes ? describe(loss, 'Erased') : 'Erased.', ...afterwards(loss)].join('\n');
  return { json: { ...loss, erased: true }, text };
}

function lifted(context: Context, what: string): Report {
  const folder = lift(context, what);
  const verb = context.dryRun ? 'would' : 'will';
  return { json: { lifted: folder }, text: () => `New conversations in ${folder} ${verb} be read again.` };
}

/** It also finishes an erasure that was cut short at its last step. */
function alreadyForgotten(context: Context, what: string): Report {
  wipe(context);
  const nothing: Loss = {
    project: null,
    folders: [],
    conversations: [],
    events: 0,
    candidates: 0,
    verdicts: 0,
    skills: [],
  };
  return { json: { ...nothing, erased: false }, text: () => `${what} is already forgotten.` };
}

async function askFirst({ reporter }: Context, loss: Loss): Promise<void> {
  reporter.say(describe(loss, 'This erases'));
  if (!process.stdin.isTTY) throw new UsageError('Nothing was erased. There is no terminal to ask in: add --yes.');
  await confirmErasing('Erase it?');
}

function describe(
  { project, folders, conversations, events, candidates, verdicts, skills }: Loss,
  verb: string,
): string {
  const [first, last] = [conversations[0], conversations.at(-1)].map((one) => isoDate(one?.startedAt ?? Date.now()));
  const only = !project && countSessions(conversations) === 1 ? conversations[0] : undefined;
  const subject = project ? `the project ${project}` : only ? `the conversation ${only.id}` : 'these conversations';
  const more = folders.length - FOLDERS_SHOWN;
  const lines = [
    `${counted(countSessions(conversations), 'conversation')} (${first === last ? first : `${first} to ${last}`}${only?.project ? `, ${only.project}` : ''})`,
    ...folders.slice(0, FOLDERS_SHOWN).map((folder) => `  in ${folder}`),
    more > 0 && `  and in ${counted(more, 'more folder')}`,
    `${counted(events, 'prompt, reply, command or edit', 'prompts, replies, commands and edits')}`,
    candidates > 0 &&
      `its evidence for ${counted(candidates, 'lesson')}; any that is unpublished or left with too little goes`,
    verdicts > 0 && `the drafts and evidence of ${counted(verdicts, 'decision')}`,
    ...skills.filter(({ fate }) => fate === 'erased').map(({ name }) => `the skill ${name}, with its history`),
    ...skills.map(
      ({ name, erasedLessons: { length } = [] }) => length > 0 && `${counted(length, 'lesson')} of the skill ${name}`,
    ),
    'any reviews, patches, benchmark cases and profile entries that came from it',
  ];
  const spared = skills.filter(({ fate }) => fate !== 'erased').map(describeSpared);
  return [`${verb}, of ${subject}:`, ...lines.flatMap((line) => (line ? `  ${line}` : [])), ...spared].join('\n');
}

function describeSpared({ name, fate, reason }: SkillFate): string {
  const where = fate === 'archived' ? 'goes to the archive' : 'stays';
  return `The skill ${name} was written from it, and ${where} (${reason}). Read it, and delete what should go.`;
}

function afterwards({ project, skills }: Loss): string[] {
  const lines = [
    "Your agent's own logs are untouched, and reading them again brings nothing back.",
    project && 'New conversations there are left out too, until: harvest forget --lift FOLDER',
    !project &&
      skills.some(({ fate }) => fate === 'erased') &&
      'A skill is written again if the other conversations support it.',
  ];
  return lines.filter((line): line is string => Boolean(line));
}

function mentions({ project, folders, conversations, skills }: Loss): (message: string) => boolean {
  const names = [
    ...skills.map(({ name }) => name),
    ...conversations.map(({ id }) => id),
    ...(project ? [project] : []),
  ];
  const words = new Set(names);
  return (message) =>
    folders.some((folder) => message.includes(folder)) ||
    message.split(/[^\p{L}\p{N}_-]+/u).some((word) => words.has(word));
}
