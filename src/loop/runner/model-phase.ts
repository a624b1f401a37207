import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { unique } from '../../common/collections.js';
import { messageOf, UsageError } from '../../common/errors.js';
import { promptFile, readTextIfPresent, writeWhole } from '../../common/files.js';
import { redact } from '../../common/redact/redact.js';
import { entriesOf, SKILL_FILE } from '../../library/folder.js';
import { renderSkillFile } from '../../library/skill-file.js';
import { claudeEnvironment } from '../../model/claude.js';
import type { CallOutcome, WorkCall } from '../engine/ports.js';
import { ancestors, type LoopSkill } from '../plan/load.js';
import { callClaude } from './claude.js';
import type { Site } from './runner.js';

/** What a phase keeps of the person's Claude Code settings: how to log in, and what is forbidden. */
export interface CarriedSettings {
  login: object;
  env: Record<string, string>;
  deny: string[];
}

export const NOTHING_CARRIED: CarriedSettings = { login: {}, env: {}, deny: [] };

const rules = z.array(z.string()).default([]);
const settingsFile = z.object({
  permissions: z.object({ deny: rules, ask: rules }).prefault({}),
  env: z.record(z.string(), z.coerce.string()).default({}),
  apiKeyHelper: z.string().optional(),
  awsAuthRefresh: z.string().optional(),
  awsCredentialExport: z.string().optional(),
});

/** A conversation with the granted tools. It is logged like any headless one, so a skill's use can be counted. */
export async function runModelPhase(site: Site, call: WorkCall, carried: CarriedSettings): Promise<CallOutcome> {
  const { context, loop, scratch, temporary } = site;
  const { prompt = '', tools = [] } = call.phase;
  const skill = call.phase.skill ? loop.skills.get(call.phase.skill) : undefined;
  const staged = skill && stage(skill, temporary);
  // Claude Code looks for a slash command in the last block only, so the record before it stays data.
  const blocks = [recordOf(site, call), redact(staged ? `${staged.command} ${prompt}` : `Your task:\n\n${prompt}`)];
  const message = { role: 'user', content: blocks.map((text) => ({ type: 'text', text })) };
  return callClaude(context, call, {
    flags: [
      ...permissionFlags(tools, carried, loop.cwd),
      ...['--add-dir', loop.cwd, scratch, ...(skill ? [skill.folder, temporary] : [])],
      ...(staged ? ['--plugin-dir', staged.plugin] : []),
      ...['--append-system-prompt', promptFile('loop-phase')],
      ...['--input-format', 'stream-json'],
    ],
    input: `${JSON.stringify({ type: 'user', message })}\n`,
    cwd: loop.cwd,
    env: {
      ...claudeEnvironment(site.env, context.settings.model),
      ...carried.env,
      // With no settings loaded, this is what brings in the project's CLAUDE.md.
      CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1',
    },
  });
}

function recordOf({ loop }: Site, { data }: WorkCall): string {
  const { statement, constraints } = loop.plan.goal;
  const { round, inputs, previous, findings } = data;
  const record = { goal: statement, constraints, round, inputs, previous, findings };
  return JSON.stringify(record, (_, value) => (typeof value === 'string' ? redact(value) || undefined : value), 2);
}

/**
 * Makes a plugin of one skill, since installed skills do not load without the person's settings. Only the name,
 * description and argument names of its frontmatter are kept: `allowed-tools` and `hooks` would widen the grant.
 */
function stage(skill: LoopSkill, temporary: string): { plugin: string; command: string } {
  const name = skill.name.replace(/[^\w-]/g, '-');
  const plugin = join(temporary, 'plugin');
  const folder = join(plugin, 'skills', name);
  const frontmatter = { name, description: skill.description || name, arguments: skill.frontmatter.arguments };
  writeWhole(join(plugin, '.claude-plugin/plugin.json'), JSON.stringify({ name: skill.plugin }));
  writeWhole(join(folder, SKILL_FILE), renderSkillFile(frontmatter, skill.body));
  for (const entry of entriesOf(skill.folder)) {
    if (entry !== basename(skill.path) && entry !== SKILL_FILE)
      symlinkSync(join(skill.folder, entry), join(folder, entry));
  }
  return { plugin, command: `/${skill.plugin}:${name}` };
}

/**
 * Allow rules add up across settings files, and a person's `Bash` would swallow a phase's `Bash(git diff *)`.
 * So no settings file is loaded, and whatever the grant does not allow is refused without asking.
 */
function permissionFlags(tools: string[], { login, deny }: CarriedSettings, cwd: string): string[] {
  const names = unique(tools.map((rule) => rule.replace(/\(.*/s, '')));
  const permissions = { allow: tools.map((rule) => anchor(rule, cwd)), deny };
  return [
    ...['--setting-sources', '', '--permission-mode', 'dontAsk', '--tools', names.join(',')],
    ...['--settings', JSON.stringify({ ...login, permissions, disableAllHooks: true })],
  ];
}

/** A project's files can only forbid: they never choose the account that pays. */
export function carriedSettings(claudeDir: string, cwd: string): CarriedSettings {
  const personal = readSettings(join(claudeDir, 'settings.json'));
  const { permissions: _, env, ...login } = personal;
  const forbidden = ({ permissions }: typeof personal, root: string): string[] =>
    [...permissions.deny, ...permissions.ask].map((rule) => anchor(rule, root));
  const inProjects = ancestors(cwd).flatMap((root) =>
    ['settings.json', 'settings.local.json'].flatMap((name) =>
      forbidden(readSettings(join(root, '.claude', name)), root),
    ),
  );
  return { login, env, deny: unique([...forbidden(personal, claudeDir), ...inProjects]) };
}

/** `Read(/secrets)` is relative to where its file belongs, and `Read(//secrets)` is absolute. */
function anchor(rule: string, root: string): string {
  return rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(/${join(root, '/')}`);
}

function readSettings(path: string): z.infer<typeof settingsFile> {
  try {
    return settingsFile.parse(JSON.parse(readTextIfPresent(path)?.trim() || '{}'));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UsageError(`Cannot read ${path}, whose deny rules a loop must keep: ${cause}. Mend it and retry.`);
  }
}
