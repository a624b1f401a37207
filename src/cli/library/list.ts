import { counted } from '../../common/text/cut.js';
import { isoDate, isoTime } from '../../common/time.js';
import { describeRoom, measureRoom } from '../../curate/room.js';
import { type Stock, takeStock } from '../../curate/stock.js';
import type { Skill } from '../../library/folder.js';
import { recoverLibrary } from '../../library/journal.js';
import type { LibrarySkill } from '../../library/library.js';
import { type Context, inScratch } from '../../store/context.js';
import { listProjects } from '../../store/conversations.js';
import { hasRisk } from '../../store/skills.js';
import type { Input, Report } from '../action.js';
import { table } from '../table.js';

export async function list(context: Context, { options }: Input<{ all?: boolean }>): Promise<Report> {
  await recoverLibrary(context);
  const stock = await currentStock(context, options.all);
  for (const { message } of stock.problems) context.reporter.say(message);
  const room = measureRoom(context, stock);
  const facts = (skill: Skill & { project: string | null }): object => {
    const lastUse = stock.lastUse(skill);
    const { path, description, project, hidden } = skill;
    return {
      path,
      uses: stock.usesOf(skill).length,
      lastUsed: lastUse ? isoTime(lastUse) : null,
      description,
      project,
      hidden,
    };
  };
  const others = options.all ? stock.installed : undefined;
  return {
    json: {
      library: context.paths.library,
      skills: stock.skills.map((skill) => {
        const { name, status, builtIn, pinned, author = null, record } = skill;
        return { name, status, builtIn, ...facts(skill), pinned, author, waits: record?.waits ?? [] };
      }),
      others: others?.map((skill) => ({ name: skill.listedAs, source: skill.source, ...facts(skill) })),
      missing: missingFrom(stock),
      problems: stock.problems,
      room,
    },
    text() {
      const rows = [
        ...stock.skills
          .toSorted((a, b) => Number(a.builtIn) - Number(b.builtIn))
          .map((skill) => row(stock, skill, skill.name, statusOf(skill))),
        ...(others ?? []).map((skill) => row(stock, skill, skill.listedAs, `${skill.source} ${skill.kind}`)),
      ];
      const { library } = context.paths;
      const heading = ['Skill', 'Status', 'Uses', 'Last used', 'Project', 'Description'];
      const body = rows.length > 0 ? [table(heading, rows), '', `Library: ${library}`, describeRoom(room)] : [];
      return [...body, ...advice(stock, library)].join('\n');
    },
  };
}

/** Logs that no run has read would pass for "never used". They are read in scratch state, so listing stores nothing. */
async function currentStock(context: Context, withOthers = false): Promise<Stock> {
  const stock = takeStock(context);
  const showsUses = withOthers || stock.skills.some(({ builtIn }) => !builtIn);
  if (!showsUses || (!context.logs && listProjects(context.db).length > 0)) return stock;
  const { readLogs } = await import('../../logs/ingest.js');
  return inScratch(context, async (scratch) => {
    await readLogs(scratch);
    return takeStock(scratch);
  });
}

function row(
  stock: Stock,
  skill: Skill & { project: string | null },
  name: string,
  status: string,
): (string | number)[] {
  const lastUse = stock.lastUse(skill);
  const last = lastUse ? isoDate(lastUse) : 'never';
  return [name, status, stock.usesOf(skill).length, last, skill.project ?? 'all', skill.description];
}

function statusOf({ status, pinned, hidden, builtIn, ours, problem, record }: LibrarySkill): string {
  const isRisky = hasRisk(record?.waits);
  if (builtIn && !problem) return 'built in';
  const owner = problem ? 'broken' : !ours && 'yours';
  return [status, owner, isRisky && 'risky', pinned && 'pinned', hidden && 'hidden'].filter(Boolean).join(', ');
}

/** While a sync is unfinished, a skill that is not here may be on its way. */
function missingFrom({ missing, unsynced }: Stock): string[] {
  return unsynced.length > 0 ? [] : missing.map(({ name }) => name);
}

function advice(stock: Stock, library: string): string[] {
  const [skills, missing] = [stock.skills, missingFrom(stock)];
  const drafts = skills.filter(({ status }) => status === 'draft').length;
  const start = `${library} holds no harvested skills yet. harvest scan shows what repeats, and harvest --now writes it down.`;
  return [
    ...(skills.every(({ builtIn }) => builtIn) && missing.length === 0 ? [start] : []),
    ...(drafts > 0
      ? [`Waiting for you: ${counted(drafts, 'draft')}. Decide with harvest review, or harvest accept --all.`]
      : []),
    ...missing.map((name) => `${name} has gone missing. Run harvest restore ${name}, or harvest reject ${name}.`),
  ];
}
