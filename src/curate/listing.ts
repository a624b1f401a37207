import { claudeSettings, effectiveEnvironment, isOn } from '../common/claude-settings.js';
import { sum } from '../common/collections.js';
import { cut, oneLine } from '../common/text/cut.js';
import type { Skill } from '../library/folder.js';
import { isPublished, type LibrarySkill } from '../library/library.js';
import { pluginName } from '../library/manifest.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import type { Stock } from './stock.js';

/** One line of the listing that Claude Code shows the model. */
export interface ListingEntry {
  nameLength: number;
  descriptionLength: number;
  uses: number;
  /** Null when it is listed in every project. */
  project: string | null;
  /** Absent for a skill outside the library. */
  skill?: LibrarySkill;
}

export interface Listing {
  project: string | null;
  entries: ListingEntry[];
  budget: number;
}

/** What the skills that come with Claude Code 2.1 take. */
export const BUNDLED_CHARACTERS = 6450;

const MAX_DESCRIPTION = 1536;
const MAX_FIRST_LINE = 100;
/** Up to 4.6: a context of 200K unless `[1m]` is added, and four characters to a token where later ones have three. */
const OLDER_MODEL = /claude-3|(?:opus|sonnet|haiku)-4(?![-.][7-9]\b)/;

/** The characters that Claude Code gives its listing of skills: by default, 1% of the context of the person's model. */
export function listingBudget({ env, paths, settings }: Context, folder?: string): number {
  const files = claudeSettings(paths.claudeDir, folder);
  const variables = effectiveEnvironment(env, files);
  const chosen = (variables.ANTHROPIC_MODEL || files.find(({ model }) => model)?.model || 'opus').toLowerCase();
  const model = variables[`ANTHROPIC_DEFAULT_${chosen.replace('[1m]', '').toUpperCase()}_MODEL`] || chosen;
  const isOlder = OLDER_MODEL.test(model);
  const isLong = !isOn(variables.CLAUDE_CODE_DISABLE_1M_CONTEXT) && (!isOlder || /\[1m]/.test(chosen + model));
  const fraction = files.find((file) => file.skillListingBudgetFraction)?.skillListingBudgetFraction ?? 0.01;
  const budget =
    Number(variables.SLASH_COMMAND_TOOL_CHAR_BUDGET) || (isLong ? 1_000_000 : 200_000) * (isOlder ? 4 : 3) * fraction;
  return Math.min(Math.round(budget), settings.curator.listingCharacters ?? Infinity);
}

/** What the model is shown in each project. The library's hidden skills are in it too, for the caller to weigh. */
export function listingsOf(context: Context, stock: Stock): Listing[] {
  const plugin = pluginName(context);
  const entry = (skill: Skill, listedAs: string, project: string | null): ListingEntry => ({
    ...lengthsOf(listedAs, listedDescription(skill)),
    uses: stock.usesOf(skill).length,
    project,
  });
  const entries = [
    ...stock.installed.filter(({ hidden }) => !hidden).map((skill) => entry(skill, skill.listedAs, skill.project)),
    ...stock.skills.filter(isPublished).map((skill) => ({
      ...(skill.project !== null
        ? entry(skill, skill.name, skill.project)
        : entry(skill, `${plugin}:${skill.name}`, null)),
      skill,
    })),
  ];
  const projects = listProjects(context.db);
  return (projects.length > 0 ? projects : [{ name: null, folders: [] }]).map(({ name: project, folders }) => ({
    project,
    budget: listingBudget(context, folders[0]),
    entries: entries.filter((one) => one.project === null || one.project === project),
  }));
}

/** Where a skill has no description, its first line stands in. */
export function listedDescription({ description, body, frontmatter }: Skill): string {
  const [firstLine = ''] = body.trimStart().split('\n', 1);
  const summary = description || cut(firstLine.replace(/^#+\s+/, ''), MAX_FIRST_LINE);
  return cut([summary, oneLine(String(frontmatter.when_to_use ?? ''))].filter(Boolean).join(' - '), MAX_DESCRIPTION);
}

export function lengthsOf(
  listedAs: string,
  description: string,
): Pick<ListingEntry, 'nameLength' | 'descriptionLength'> {
  return {
    nameLength: `- ${listedAs}\n`.length,
    descriptionLength: ': '.length + description.length,
  };
}

export function sizeOf(entries: Pick<ListingEntry, 'nameLength' | 'descriptionLength'>[]): number {
  return sum(entries.map(({ nameLength, descriptionLength }) => nameLength + descriptionLength));
}

/** Those that keep their description. Over budget, Claude Code keeps every name, and serves used skills first. */
export function described(entries: ListingEntry[], budget: number): ListingEntry[] {
  let left = budget - BUNDLED_CHARACTERS - sum(entries.map(({ nameLength }) => nameLength));
  return entries
    .toSorted((a, b) => b.uses - a.uses)
    .filter(({ descriptionLength }) => {
      if (descriptionLength > left) return false;
      left -= descriptionLength;
      return true;
    });
}
