import type { Command } from 'commander';
import { action, repairAction } from '../action.js';
import { commandAdder } from '../help.js';

export function addSetupCommands(program: Command): void {
  const command = commandAdder(program);

  command('init', 'choose projects, preview a night, install the service', 'init', 'init --yes --no-service')
    .option('-y, --yes', "ask nothing: keep the settings' choice of projects (at first, all) and install the service")
    .option('--no-service', 'do not install the service')
    .option('--no-replay', 'do not replay the logs, which can take some minutes')
    .action(action(async () => (await import('../setup/init.js')).init));

  command('status', 'health, runs, repeats, what waits, and the cost', 'status', 'status --json | jq .healthy').action(
    action(async () => (await import('../setup/status.js')).status),
  );

  command(
    'doctor',
    'check the setup, and give the cure for what is wrong',
    'doctor',
    'doctor --dry-run     leave out the tiny test call',
  ).action(repairAction(async () => (await import('../setup/doctor.js')).doctor));

  command(
    'forget',
    'erase what was kept of a project or conversation, and what was made from it',
    'forget client-portal',
    'forget 3f2a9c1e --dry-run',
    'forget ~/code/client-portal --yes',
  )
    .argument('<what>', "a project's name or folder, or a conversation's id (or its start) or log file")
    .option('-y, --yes', 'erase without asking')
    .option('--keep-skills', 'leave the skills that were written from it')
    .option('--lift', 'read new conversations in this forgotten folder again')
    .action(action(async () => (await import('../setup/forget.js')).forget));

  command(
    'uninstall',
    'remove the service, hooks, project links and exclude lines; the skills stay',
    'uninstall',
    'uninstall --purge --dry-run',
  )
    .option('--purge', 'also erase the database, the settings and our own logs')
    .option('--yes', 'purge without asking; needed where there is no terminal')
    .action(repairAction(async () => (await import('../setup/uninstall.js')).uninstall));
}
