import type { Command } from 'commander';
import { action, repairAction } from '../action.js';

export function addSetupCommands(program: Command): void {
  program
    .command('init')
    .description('choose projects, preview a night, install the service')
    .option('-y, --yes', "ask nothing: keep the settings' choice of projects (at first, all) and install the service")
    .option('--no-service', 'do not install the service')
    .option('--no-replay', 'do not replay the logs, which can take some minutes')
    .addHelpText('after', '\nExamples:\n  harvest init\n  harvest init --yes --no-service')
    .action(action(async () => (await import('../setup/init.js')).init));

  program
    .command('status')
    .description('health, runs, repeats, what waits, and the cost')
    .addHelpText('after', '\nExamples:\n  harvest status\n  harvest status --json | jq .healthy')
    .action(action(async () => (await import('../setup/status.js')).status));

  program
    .command('doctor')
    .description('check the setup, and give the cure for what is wrong')
    .addHelpText('after', '\nExamples:\n  harvest doctor\n  harvest doctor --dry-run     leave out the tiny test call')
    .action(repairAction(async () => (await import('../setup/doctor.js')).doctor));

  program
    .command('forget')
    .description('erase what was kept of a project or conversation, and what was made from it')
    .argument('<what>', "a project's name or folder, or a conversation's id (or its start) or log file")
    .option('-y, --yes', 'erase without asking')
    .option('--keep-skills', 'leave the skills that were written from it')
    .option('--lift', 'read new conversations in this forgotten folder again')
    .addHelpText(
      'after',
      '\nExamples:\n  harvest forget client-portal\n  harvest forget 3f2a9c1e --dry-run\n  harvest forget ~/code/client-portal --yes',
    )
    .action(action(async () => (await import('../setup/forget.js')).forget));

  program
    .command('uninstall')
    .description('remove the service, hooks, project links and exclude lines; the skills stay')
    .option('--purge', 'also erase the database, the settings and our own logs')
    .option('--yes', 'purge without asking; needed where there is no terminal')
    .addHelpText('after', '\nExamples:\n  harvest uninstall\n  harvest uninstall --purge --dry-run')
    .action(repairAction(async () => (await import('../setup/uninstall.js')).uninstall));
}
