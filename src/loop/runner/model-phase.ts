import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promptFile, writeWhole } from '../../common/files.js';
import { redact } from '../../common/redact/redact.js';
import { entriesOf, SKILL_FILE } from '../../library/folder.js';
import { renderSkillFile } from '../../library/skill-file.js';
import { claudeEnvironment } from '../../model/claude.js';
import type { CallOutcome, WorkCall } from '../engine/ports.js';
import type { LoopSkill } from '../plan/load.js';
import { callClaude } from './claude.js';
import { type CarriedSettings, permissionFlags } from './permissions.js';
import type { Site } from './runner.js';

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
