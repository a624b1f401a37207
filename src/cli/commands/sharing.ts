import type { Command } from 'commander';
import { action } from '../action.js';
import { commandAdder } from '../help.js';

export function addSharingCommands(program: Command): void {
  const command = commandAdder(program);

  command('link', 'publish to Codex CLI, Gemini CLI and OpenCode too, from now on', 'link --dry-run', 'link').action(
    action(async () => (await import('../sharing/agents.js')).link),
  );

  command('unlink', "stop that, and take the links out of the other agents' folders", 'unlink').action(
    action(async () => (await import('../sharing/agents.js')).unlink),
  );

  command(
    'export',
    'write skills as a plugin marketplace to commit and share',
    'export ../team-skills',
    'export ../team-skills ship-release add-migration',
    'export . --project shop --plugin shop-skills',
  )
    .argument('<dir>', 'the folder of the marketplace, new or existing')
    .argument('[name...]', 'the skills; by default, all active ones')
    .option('--project <name>', "that project's active skills")
    .option('--plugin <name>', "the plugin's name", 'team-skills')
    .option('--keep-quotes', 'keep your own sentences where a skill lists them as rules')
    .option('--stops', "let lessons stop a teammate's command once; the plugin's description then says so")
    .option('--force', 'overwrite files that were changed since the last export')
    .action(action(async () => (await import('../sharing/team.js')).exportTo));

  command(
    'promote',
    'hand a skill over to a repository, as an ordinary one',
    'promote ship-release',
    'promote general-lessons --to ~/code/shop',
  )
    .argument('<name>', "a skill's name")
    .option('--to <dir>', "the repository; by default the skill's project, or else the one you are in")
    .action(action(async () => (await import('../sharing/team.js')).promote));
}
