import { join } from 'node:path';
import { z } from 'zod';
import type { Context } from '../../context.js';
import { isPublished, readLibrary } from '../../library/library.js';
import { linkedNames } from '../../library/links.js';
import { pluginName } from '../../library/manifest.js';
import { claudeEnvironment, requireClaude } from '../../model/claude.js';
import { parseJson } from '../../model/result.js';
import { runClaude } from '../../model/run-claude.js';
import { counted } from '../../text/cut.js';
import type { Finding } from './check.js';

const FLAGS = [
  ...['-p', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
  ...['--strict-mcp-config', '--settings', '{"disableAllHooks":true}'],
];
const TIMEOUT_MS = 30_000;

const initEvent = z.object({
  subtype: z.literal('init'),
  skills: z.array(z.string()),
  plugin_errors: z.array(z.object({ plugin: z.string().default(''), message: z.string() })).default([]),
});

/** Starts Claude Code with a command that it answers by itself, and reads what it says it has loaded. */
export async function checkListing(context: Context): Promise<Finding> {
  const { env, settings, paths } = context;
  if (!paths.isDefaultLibrary) return { detail: `not asked: Claude Code does not look in ${paths.library}` };
  const linked = linkedNames(context);
  const published = readLibrary(context).skills.filter((skill) => isPublished(skill) && !skill.problem);
  const expected = published.filter(({ name }) => !linked.has(name));
  const inProjects = linked.size > 0 ? `; ${counted(linked.size, 'skill')} linked into projects` : '';
  if (expected.length === 0) return { detail: `none to list for every project${inProjects}` };

  const options = { env: claudeEnvironment(env, settings.model), input: '/cost', timeoutMs: TIMEOUT_MS };
  const { stdout } = await runClaude(requireClaude(env), FLAGS, options);
  const [init] = stdout.split('\n').flatMap((line) => initEvent.safeParse(parseJson(line)).data ?? []);
  if (!init)
    return { detail: 'claude did not say what it loads', fix: 'Run "claude update", and see that claude starts.' };

  const plugin = pluginName(context);
  const absent = expected.filter(
    ({ name, frontmatter }) => ![name, frontmatter.name].some((each) => init.skills.includes(`${plugin}:${each}`)),
  );
  if (absent.length === 0) return { detail: `Claude Code lists ${counted(expected.length, 'skill')}${inProjects}` };
  const errors = init.plugin_errors.filter((error) => `${error.plugin}${error.message}`.includes(plugin));
  return {
    detail: [`Claude Code does not list ${absent.map(({ name }) => name).join(', ')}`, errors[0]?.message ?? []]
      .flat()
      .join(': '),
    fix: `Run "harvest curate", which rewrites the manifest. If that is not enough, remove "${plugin}@skills-dir" from enabledPlugins in ${join(paths.claudeDir, 'settings.json')}.`,
  };
}
