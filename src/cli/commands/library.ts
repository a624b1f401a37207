import { type Command, Option } from 'commander';
import { action } from '../action.js';
import { commandAdder } from '../help.js';

export function addLibraryCommands(program: Command): void {
  const command = commandAdder(program);

  command('list', "the library's skills, with their status and uses", 'list', 'list --all --json')
    .option('--all', 'also show the skills and slash commands outside the library')
    .action(action(async () => (await import('../library/list.js')).list));

  command('lessons', 'show what the agent is told, and when', 'lessons', 'lessons --project .', 'lessons docker')
    .argument('[words...]', 'only lessons that have all these words')
    .option('--project <name|folder>', 'only what is told in this project')
    .option('--all', 'also those that you rejected or deleted')
    .action(action(async () => (await import('../library/lessons.js')).lessons));

  command(
    'remember',
    'teach a lesson at once, with no model',
    'remember "Answer in British English." --everywhere',
    'remember "Use make check, which seeds the database." --before "make test"',
  )
    .argument('<text...>', 'what the agent is told; by default in this project, at the start')
    .option('--project <name|folder>', 'for this project')
    .addOption(new Option('--everywhere', 'for every project').conflicts('project'))
    .addOption(
      new Option('--before <command>', 'stop this command once, and say it then').conflicts(['onError', 'editing']),
    )
    .addOption(new Option('--on-error <text>', 'say it when a command prints this').conflicts('editing'))
    .option('--editing <glob>', 'say it when a matching file is read or changed')
    .action(action(async () => (await import('../library/lessons.js')).remember));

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
    .argument('[id...]', "a draft's name, or the id of a proposal or of one of its lessons")
    .option('--all', 'every draft and every waiting lesson that is not risky')
    .action(action(async () => (await import('../library/decide.js')).accept));

  command(
    'reject',
    'turn down lessons, candidates, drafts, proposals or harvested skills',
    'reject ship-release --reason "too obvious"',
  )
    .argument('<id...>', "a skill's name, or the id of a lesson, candidate or proposal")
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

  command(
    'restore',
    'bring back lessons, or archived, stale, rejected or missing skills',
    'restore ship-release',
    'restore c1a2b3c4',
  )
    .argument('<name|id...>', "a skill's name or a lesson's id")
    .action(action(async () => (await import('../library/decide.js')).restore));

  command(
    'undo',
    'take back the last change to the library',
    'undo',
    'undo --dry-run',
    'undo ship-release',
    'undo --run',
  )
    .argument('[name]', 'take back the last change to this skill instead')
    .option('--run', 'take back all that the last night or curation changed')
    .action(action(async () => (await import('../library/overrule.js')).undo));
}
