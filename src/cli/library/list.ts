import type { Context } from '../../context.js';
import { describeRoom, measureRoom } from '../../curate/room.js';
import { type Stock, takeStock } from '../../curate/stock.js';
import type { Skill } from '../../library/folder.js';
import { recoverLibrary } from '../../library/journal.js';
import type { LibrarySkill } from '../../library/library.js';
import { counted } from '../../text/cut.js';
import { isoDate, isoTime } from '../../time.js';
import type { Input, Report } from '../action.js';
import { table } from '../table.js';

export async function list(context: Context, { options }: Input<{ all?: boolean }>): Promise<Report> {
  await recoverLibrary(context);
  const stock = takeStock(context);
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
      missing: stock.missing.map(({ name }) => name),
      problems: stock.problems,
      room,
    },
    text() {
      const rows = [
        ...stock.skills.map((skill) => row(stock, skill, skill.name, statusOf(skill))),
        ...(others ?? []).map((skill) => row(stock, skill, skill.listedAs, `${skill.source} ${skill.kind}`)),
      ];
      const { library } = context.paths;
      const body =
        rows.length > 0
          ? `${table(['Skill', 'Status', 'Uses', 'Last used', 'Project', 'Description'], rows)}\n\nLibrary: ${library}\n${describeRoom(room)}`
          : `${library} holds no skills yet. harvest scan shows what repeats, and harvest --now writes it down.`;
      return [body, ...advice(stock)].join('\n');
    },
  };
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
  const isRisky = record?.waits?.some(({ kind }) => kind === 'risky');
  const owner = problem ? 'broken' : builtIn ? 'built in' : !ours && 'yours';
  return [status, owner, isRisky && 'risky', pinned && 'pinned', hidden && 'hidden'].filter(Boolean).join(', ');
}

function advice({ skills, missing }: Stock): string[] {
  const drafts = skills.filter(({ status }) => status === 'draft').length;
  return [
    ...(drafts > 0
      ? [`Waiting for you: ${counted(drafts, 'draft')}. Decide with harvest review, or harvest accept --all.`]
      : []),
    ...missing.map(({ name }) => `${name} has gone missing. Run harvest restore ${name}, or harvest reject ${name}.`),
  ];
}
