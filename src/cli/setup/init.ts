import { HarvestError, UsageError } from '../../common/errors.js';
import { counted, cut, oneLine } from '../../common/text/cut.js';
import { describeLibrary } from '../../curate/notices.js';
import { installPlugin } from '../../library/plugin.js';
import { payingAccount } from '../../model/account.js';
import { findClaude } from '../../model/claude.js';
import type { Replay } from '../../runs/replay/replay.js';
import { newProjectsRule, saveChoices, withProjects } from '../../runs/setup/choices.js';
import { type Discovery, discoverProjects } from '../../runs/setup/discover.js';
import { type FirstNight, type Preview, preview } from '../../runs/setup/preview.js';
import { type Installation, installService } from '../../runs/setup/service/install.js';
import type { Context } from '../../store/context.js';
import type { Settings } from '../../store/settings/schema.js';
import type { Input, Report } from '../action.js';
import { showInstallation } from '../daemon/service.js';
import { describeReplay, replayWith } from '../insight/replay.js';
import { cancelled, inTerminal, type Questions, unattended } from './questions.js';

const SHOWN = 5;
const TITLE_WIDTH = 60;

export async function init(
  context: Context,
  { options }: Input<{ yes?: boolean; service: boolean; replay: boolean }>,
): Promise<Report> {
  if (!options.yes && !(process.stdin.isTTY && process.stderr.isTTY)) {
    throw new UsageError('harvest init asks questions, and there is no terminal. Run it in one, or pass --yes.');
  }
  const ask = options.yes ? unattended(context.reporter) : inTerminal;
  const { configFile } = context.paths;

  const discovery = await discoverProjects(context);
  context.reporter.progress('');
  const chosen = await chooseProjects(context, discovery, ask);
  const { settings, findings, firstNight, replay } = await preview(context, chosen, (found) =>
    lookAhead(context, chosen, found, options.replay ? ask : { ...ask, replay: async () => false }),
  );
  const { text: aboutLibrary, ...library } = describeLibrary(context);
  ask.tell('The library', aboutLibrary);
  if (!(await ask.save(configFile))) throw cancelled();
  if (!context.dryRun) saveChoices(configFile, settings);
  await installPlugin(context);
  const wantsService = options.service && (await ask.service());
  const service = wantsService ? await install(context) : undefined;

  const lines = [
    `${context.dryRun ? 'Would save' : 'Saved'} ${configFile}.`,
    ...(service ? [showInstallation(service)] : []),
    ...(wantsService ? [] : ['To run it every night:             harvest service install']),
    'To see exactly what would be sent: harvest --now --dry-run',
    'To write the first skills now:     harvest --now',
  ];
  const ready = findings.candidates.filter((candidate) => candidate.ready).length;
  return {
    json: {
      configFile,
      found: discovery.projects.map(({ name, patterns, conversations }) => ({ name, patterns, conversations })),
      projects: settings.projects,
      share: settings.logs.share,
      scan: { conversations: findings.conversations, candidates: findings.candidates.length, ready },
      firstNight,
      library,
      replay: replay && {
        repeats: replay.repeats,
        stopped: replay.stopped,
        forewarned: replay.forewarned,
        hinted: replay.hinted,
        wrongHints: replay.wrongHints,
      },
      service: service?.file ?? null,
    },
    text: () => lines.join('\n'),
  };
}

async function chooseProjects({ settings }: Context, discovery: Discovery, ask: Questions): Promise<Settings> {
  const { projects, unplaced, places } = discovery;
  if (unplaced > 0) {
    ask.tell('No folder', `${counted(unplaced, 'conversation')} with no folder will be treated like a new project.`);
  } else if (projects.length === 0) ask.tell('No conversations yet', `Looked in:\n${places.join('\n')}`);
  const allowed = projects.filter(({ refusal }) => !refusal);
  const ticked = projects.length > 0 ? await ask.projects(projects, allowed) : [];
  return withProjects(settings, projects, ticked, await ask.newProjects(newProjectsRule(settings)));
}

async function lookAhead(
  context: Context,
  chosen: Settings,
  findings: Preview,
  ask: Questions,
): Promise<{ settings: Settings; findings: Preview; firstNight: FirstNight; replay: Replay | null }> {
  context.reporter.progress('');
  ask.tell('What a scan finds', showFindings(findings, chosen));
  const replay = (await ask.replay()) ? await replayWith(context, chosen) : null;
  context.reporter.progress('');
  if (replay) ask.tell('Would it have helped?', describeReplay(replay));
  const share = findings.agents.length > 0 ? await ask.share(findings.agents, chosen.logs.share) : chosen.logs.share;
  const firstNight = await findings.firstNight(share);
  ask.tell('The first night', await showNight(context, firstNight));
  return { settings: { ...chosen, logs: { ...chosen.logs, share } }, findings, firstNight, replay };
}

/** The choices are saved by now, so a machine with no service manager has still been set up. */
async function install(context: Context): Promise<Installation | undefined> {
  try {
    return await installService(context);
  } catch (error) {
    if (!(error instanceof HarvestError)) throw error;
    context.reporter.say(`The service is not running. ${error.message}`);
    return undefined;
  }
}

function showFindings({ conversations, candidates }: Preview, { mining }: Settings): string {
  const ready = candidates.filter((candidate) => candidate.ready);
  const read = `In ${counted(conversations, 'conversation')},`;
  if (ready.length === 0) {
    return `${read} counting alone finds no lesson that has come up in ${counted(mining.conversations, 'conversation')}.`;
  }
  const lines = ready.map(({ evidence, title }) => `${String(evidence.length).padStart(4)}×  ${short(title)}`);
  const more = ready.length > SHOWN ? [`and ${ready.length - SHOWN} more: harvest scan`] : [];
  return [`${read} these keep coming back:`, ...lines.slice(0, SHOWN), ...more].join('\n');
}

async function showNight(context: Context, night: FirstNight): Promise<string> {
  const { writer, drafts, postponed, calls, bytes, estimatedUsd } = night;
  const { limits } = context.settings;
  const later = postponed > 0 ? `, and leave ${postponed} for later nights` : '';
  const work = `It would draft ${counted(drafts.length, 'skill')}${later}.`;
  if (writer === 'offline') return `${work}\nWithout claude, nothing is sent, and drafts wait for "harvest accept".`;
  return [
    'The model would read a digest of these conversations, and name the lessons in them.',
    `With their review, that is about ${counted(calls, 'model call')} and ${Math.ceil(bytes / 1000)} KB of redacted excerpts,`,
    `roughly $${estimatedUsd.toFixed(2)} at Sonnet's API prices.`,
    `A night stops at ${counted(limits.calls, 'call')}, ${limits.kilobytes} KB or $${limits.dollars.toFixed(2)}.`,
    findClaude(context.env) ? (await payingAccount(context)).description : 'claude is missing: see "harvest doctor".',
  ].join('\n');
}

function short(title: string): string {
  return cut(oneLine(title), TITLE_WIDTH);
}
