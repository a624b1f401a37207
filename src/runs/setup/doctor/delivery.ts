import { basename, join } from 'node:path';
import { claudeSettings } from '../../../common/claude-settings.js';
import { parseJson, readTextIfPresent } from '../../../common/files.js';
import { counted } from '../../../common/text/cut.js';
import { describeRoom, measureRoom } from '../../../curate/room.js';
import { takeStock } from '../../../curate/stock.js';
import { triggerMistakes } from '../../../hooks/told.js';
import { pluginsSwitchedOff } from '../../../library/installed.js';
import { publishedLessons } from '../../../library/lesson-lines.js';
import { isPublished, type Library, readLibrary } from '../../../library/library.js';
import { checkLinks } from '../../../library/links.js';
import { exposedSkills, hasOpenCode } from '../../../library/opencode.js';
import { exposedSecrets } from '../../../library/secrets.js';
import type { Context } from '../../../store/context.js';
import { listProjects } from '../../../store/conversations.js';
import { type CheckResult, check, type HealthCheck } from './check.js';

/** Whether what is published reaches the agent. They start no process, so `status` runs them too. */
export async function checkDelivery(context: Context, library?: Library): Promise<HealthCheck[]> {
  const looks = {
    library: checkLibrary,
    lessons: checkLessons,
    secrets: checkSecrets,
    // Claude Code looks in no other library.
    ...(context.paths.isDefaultLibrary && { hooks: checkHooks, links: checkProjectLinks, 'listing-room': checkRoom }),
    ...(hasOpenCode(context) && { opencode: checkOpenCode }),
  };
  const read = (): Library => (library ??= readLibrary(context));
  return Promise.all(Object.entries(looks).map(([name, look]) => check(name, () => look(context, read()))));
}

function checkLibrary({ paths }: Context, { skills, missing, problems, unsynced }: Library): CheckResult {
  if (unsynced[0]) return { detail: 'a sync is unfinished, or has met a conflict', fix: unsynced[0].message };
  if (problems[0]) return { detail: `${problems[0].path}: ${problems[0].message}`, fix: 'Mend that file.' };
  if (missing.length === 0) return { detail: `${counted(skills.length, 'skill')} in ${paths.library}` };
  return {
    detail: `gone from ${paths.library}: ${missing.map(({ name }) => name).join(', ')}`,
    fix: 'Put each back with "harvest restore NAME", or let it go with "harvest reject NAME".',
  };
}

function checkLessons(_: Context, library: Library): CheckResult {
  const mistakes = triggerMistakes(library);
  if (mistakes.length === 0) return { detail: counted(publishedLessons(library).length, 'lesson') };
  return { detail: `${counted(mistakes.length, 'tag')} with a mistake`, fix: mistakes.join('\n') };
}

function checkSecrets(_: Context, library: Library): CheckResult {
  const places = exposedSecrets(library);
  if (places.length === 0) return { detail: 'none in a harvested skill' };
  return {
    detail: `a secret stands in ${places.join('; ')}`,
    fix: 'Write a <placeholder> or a variable in its place, and change the secret where it is used.',
  };
}

function checkHooks({ db, paths, settings }: Context, { skills }: Library): CheckResult {
  const published = skills.filter(isPublished);
  if (published.length === 0) return { detail: 'nothing is published yet' };
  const plugin = `${basename(paths.library)}@skills-dir`;
  if (pluginsSwitchedOff(paths.claudeDir).includes(plugin)) {
    const fix = `Remove "${plugin}" from enabledPlugins in ${join(paths.claudeDir, 'settings.json')}.`;
    return { detail: 'the library is switched off as a plugin, so no hook runs', fix };
  }
  if (!settings.hooks.lessons && !settings.hooks.hints) return { detail: `turned off in ${paths.configFile}` };
  const hooksFile = join(paths.library, 'hooks', 'hooks.json');
  if (parseJson(readTextIfPresent(hooksFile) || '{}') === undefined) {
    return { detail: `${hooksFile} is not valid JSON, so no hook runs`, fix: 'Delete it, then run: harvest curate' };
  }
  const folders = listProjects(db)
    .filter(({ name }) => published.some(({ project }) => project === name))
    .flatMap((project) => project.folders);
  const silencer = [undefined, ...folders]
    .map((folder) => claudeSettings(paths.claudeDir, folder).find((file) => file.disableAllHooks !== undefined))
    .find((file) => file?.disableAllHooks);
  if (!silencer) return { detail: "Claude Code's settings let them run" };
  return {
    detail: `disableAllHooks in ${silencer.file} keeps every lesson from the agent`,
    fix: `Remove that key. To do without lessons, set hooks.lessons and hooks.hints to false in ${paths.configFile}.`,
  };
}

function checkProjectLinks(context: Context, library: Library): CheckResult {
  const { links, problems } = checkLinks(context, library);
  const faults = problems.filter(({ kind }) => kind !== 'no-folder');
  if (faults[0]) {
    const more = faults.length > 1 ? ` (${counted(faults.length - 1, 'other link')} too)` : '';
    return {
      detail: faults[0].message + more,
      fix: `${faults[0].kind === 'missing' ? 'Run' : 'Then run'}: harvest curate`,
    };
  }
  // A project that lives on another machine is no fault.
  const unlinked = problems[0] ? `; ${counted(problems.length, 'skill')} with none. ${problems[0].message}` : '';
  return { detail: counted(links.length, 'link') + unlinked };
}

/** OpenCode loads every SKILL.md below ~/.claude/skills, in dot-folders too. */
function checkOpenCode(context: Context, library: Library): CheckResult {
  const exposed = exposedSkills(context, library);
  if (!exposed[0]) return { detail: 'it finds only the published skills that are for every project' };
  return {
    detail: `it loads ${counted(exposed.length, 'skill')} where it should not, such as ${exposed[0].folder}`,
    fix: 'Run: harvest curate',
  };
}

function checkRoom(context: Context): CheckResult {
  const room = measureRoom(context, takeStock(context));
  if (room.cut.length === 0) return { detail: describeRoom(room) };
  const { paths, settings } = context;
  const enough = Math.ceil(room.needed / 1000) * 1000;
  const isCapped = (settings.curator.listingCharacters ?? enough) < enough;
  return {
    detail: describeRoom(room),
    fix:
      `Put "SLASH_COMMAND_TOOL_CHAR_BUDGET": "${enough}" under "env" in ${join(paths.claudeDir, 'settings.json')}` +
      `${isCapped ? ' and unset curator.listingCharacters' : ''}, or remove skills that you do not need.`,
  };
}
