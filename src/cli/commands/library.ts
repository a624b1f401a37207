import type { Command } from 'commander';
import { action } from '../action.js';
import { commandAdder } from '../help.js';

export function addLibraryCommands(program: Command): void {
  const command = commandAdder(program);

  command('list', "the library's skills, with their status and uses", 'list', 'list --all --json')
    .option('--all', 'also show the skills and slash commands outside the library')
    .action(action(async () => (await import('../library/list.js')).list));

  command('review', 'go through the drafts and proposals that wait', 'review', 'review --json').action(
    action(async () => (await import('../library/review.js')).review),
  );

  command(
    'accept',
    'publish drafts, or carry out proposals',
    'accept ship-release',
    'accept merge-3fa2c1',
    'accept --all',
  )
    .argument('[id...]', "a draft's name or a proposal's id")
    .option('--all', 'every draft that has no risky step')
    .action(action(async () => (await import('../library/decide.js')).accept));

  command(
    'reject',
    'turn down drafts, proposals or harvested skills for good',
    'reject ship-release --reason "too obvious"',
  )
    .argument('<id...>', "a skill's name or a proposal's id")
    .option('--reason <text>', 'why; it is kept with the rejection')
    .action(action(async () => (await import('../library/decide.js')).reject));

  command('curate', 'the weekly run, at once: demote unused skills and propose merges', 'curate --dry-run', 'curate')
    .option('--adopt', 'stop waiting for other machines that shared this library')
    .action(action(async () => (await import('../library/curate.js')).curate));

  command('pin', 'keep a skill exactly as it is, used or not', 'pin ship-release')
    .argument('<name...>', "a skill's name")
    .action(action(async () => (await import('../library/overrule.js')).pin));

  command('unpin', 'hand a pinned skill back to the curator', 'unpin ship-release')
    .argument('<name...>', "a skill's name")
    .action(action(async () => (await import('../library/overrule.js')).unpin));

  command('restore', 'bring back an archived, stale or missing skill', 'restore ship-release')
    .argument('<name>', "a skill's name")
    .action(action(async () => (await import('../library/overrule.js')).restore));

  command('undo', 'take back the last change to the library', 'undo', 'undo --dry-run', 'undo ship-release')
    .argument('[name]', 'take back the last change to this skill instead')
    .action(action(async () => (await import('../library/overrule.js')).undo));
}
