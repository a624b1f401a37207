import type { Command } from 'commander';
import { action, repairAction } from '../action.js';

const GROUP = 'Setting up and checking:';

export function addSetupCommands(program: Command): void {
  program
    .command('init')
    .helpGroup(GROUP)
    .description('choose projects, see what the first night would do, and install the service')
    .option('-y, --yes', "ask nothing: keep the settings' choice of projects (at first, all) and install the service")
    .option('--no-service', 'do not install the service')
    .option('--no-replay', 'do not replay the logs, which can take some minutes')
    .addHelpText('after', '\nExamples:\n  harvest init\n  harvest init --yes --no-service')
    .action(action(async () => (await import('../setup/init.js')).init));

  program
    .command('status')
    .helpGroup(GROUP)
    .description('running or not, last and next runs, the library, what waits, and what it has cost')
    .addHelpText('after', '\nExamples:\n  harvest status\n  harvest status --json | jq .healthy')
    .action(action(async () => (await import('../setup/status.js')).status));

  program
    .command('doctor')
    .helpGroup(GROUP)
    .description('check everything that a night needs, and give the cure for what is wrong')
    .addHelpText('after', '\nExamples:\n  harvest doctor\n  harvest doctor --dry-run     leave out the tiny test call')
    .action(repairAction(async () => (await import('../setup/doctor.js')).doctor));

  program
    .command('forget')
    .helpGroup(GROUP)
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
    .helpGroup(GROUP)
    .description('remove the service, hooks, project links and exclude lines; the skills stay')
    .option('--purge', 'also erase the database, the settings and our own logs')
    .option('--yes', 'purge without asking; needed where there is no terminal')
    .addHelpText('after', '\nExamples:\n  harvest uninstall\n  harvest uninstall --purge --dry-run')
    .action(repairAction(async () => (await import('../setup/uninstall.js')).uninstall));
}
