import { join, resolve } from 'node:path';
import { z } from 'zod';
import { isOn } from '../../../common/claude-settings.js';
import { groupBy } from '../../../common/collections.js';
import { parseJson } from '../../../common/files.js';
import { counted } from '../../../common/text/cut.js';
import { isPublished, type LibrarySkill, readLibrary } from '../../../library/library.js';
import { checkLinks } from '../../../library/links.js';
import { pluginName } from '../../../library/manifest.js';
import { claudeEnvironment, requireClaude } from '../../../model/claude.js';
import { runClaude, supervise } from '../../../model/supervise.js';
import type { Context } from '../../../store/context.js';
import type { CheckResult } from './check.js';

const FLAGS = [
  ...['-p', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
  ...['--strict-mcp-config', '--settings', '{"disableAllHooks":true}'],
];
const TIMEOUT_MS = 30_000;
const CHECKOUTS_ASKED = 3;
const SILENT: CheckResult = {
  detail: 'claude did not say what it loads',
  fix: 'Run "claude update", and see that claude starts.',
};

const initEvent = z.object({
  subtype: z.literal('init'),
  skills: z.array(z.string()),
  plugin_errors: z.array(z.object({ plugin: z.string().default(''), message: z.string() })).default([]),
});

type Loaded = z.infer<typeof initEvent>;

/** Starts Claude Code with a command that it answers by itself, and reads what it says it has loaded. */
export async function checkListing(context: Context): Promise<CheckResult> {
  const { paths } = context;
  if (!paths.isDefaultLibrary) return { detail: `not asked: Claude Code does not look in ${paths.library}` };
  const library = readLibrary(context);
  const { links } = checkLinks(context, library);
  // Claude Code names only the skills that can be typed.
  const published = library.skills.filter(
    (skill) => isPublished(skill) && !skill.problem && isOn(String(skill.frontmatter['user-invocable'] ?? true)),
  );
  const everywhere = published.filter(({ project }) => project === null);
  // A link is <checkout>/.claude/skills/<name>.
  const checkouts = [...groupBy(links, ({ path }) => resolve(path, '../../..'))];

  const fault = everywhere.length > 0 ? await faultEverywhere(context, everywhere) : undefined;
  if (fault) return fault;
  const asked = checkouts.slice(0, CHECKOUTS_ASKED);
  for (const [root, own] of asked) {
    const loaded = await loadedIn(context, root);
    if (!loaded) return SILENT;
    const absent = published.filter(
      (skill) => own.some((link) => link.skill === skill.name) && !lists(loaded, skill, ''),
    );
    if (absent.length === 0) continue;
    return {
      detail: `in ${root}, Claude Code does not list ${namesOf(absent)}`,
      fix: `Start claude there and type /skills. Look for a setting in ${join(root, '.claude')} that turns it off.`,
    };
  }
  const inProjects = counted(asked.flatMap(([, own]) => own).length, 'more', 'more');
  const where =
    asked.length > 0 ? `, and ${inProjects} in ${asked.length} of ${counted(checkouts.length, 'checkout')}` : '';
  return { detail: `Claude Code lists ${counted(everywhere.length, 'skill')} everywhere${where}` };
}

async function faultEverywhere(context: Context, expected: LibrarySkill[]): Promise<CheckResult | undefined> {
  const loaded = await loadedIn(context, undefined);
  if (!loaded) return SILENT;
  const plugin = pluginName(context);
  const absent = expected.filter((skill) => !lists(loaded, skill, `${plugin}:`));
  if (absent.length === 0) return undefined;
  const errors = loaded.plugin_errors.filter((error) => `${error.plugin}${error.message}`.includes(plugin));
  return {
    detail: [`Claude Code does not list ${namesOf(absent)}`, errors[0]?.message ?? []].flat().join(': '),
    fix: `Run "harvest curate", which rewrites the manifest. If that is not enough, look in ${join(context.paths.claudeDir, 'settings.json')} for enabledPlugins or skillOverrides.`,
  };
}

async function loadedIn({ env, settings }: Context, cwd: string | undefined): Promise<Loaded | undefined> {
  const options = { env: claudeEnvironment(env, settings.model), input: '/cost', timeoutMs: TIMEOUT_MS };
  const claude = requireClaude(env);
  const { stdout } = await (cwd ? supervise(claude, FLAGS, { ...options, cwd }) : runClaude(claude, FLAGS, options));
  return stdout.split('\n').flatMap((line) => initEvent.safeParse(parseJson(line)).data ?? [])[0];
}

function lists({ skills }: Loaded, { name, frontmatter }: LibrarySkill, prefix: string): boolean {
  return [name, frontmatter.name].some((each) => skills.includes(`${prefix}${each}`));
}

function namesOf(skills: LibrarySkill[]): string {
  return skills.map(({ name }) => name).join(', ');
}
