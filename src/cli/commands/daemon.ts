import { type Command, InvalidArgumentError, Option } from 'commander';
import { action, repairAction } from '../action.js';
import { examples } from '../help.js';

export function addDaemonCommands(program: Command): void {
  program
    .command('daemon')
    .description('follow the logs, harvest nightly and curate weekly, until stopped')
    .addHelpText('after', '\nExamples:\n  harvest daemon\n  harvest daemon --dry-run     when it would run next')
    .action(action(async () => (await import('../daemon/daemon.js')).daemon));

  const service = program
    .command('service')
    .description('have launchd or systemd keep the daemon running')
    .addHelpText('after', '\nExamples:\n  harvest service install\n  harvest service print --for launchd');
  const manager = new Option('--for <manager>', "the default is this platform's").choices(['launchd', 'systemd']);
  service
    .command('install')
    .description('write the service file, start the daemon and see that it came up; safe to repeat')
    .addHelpText('after', examples('service install', 'service install --dry-run'))
    .addOption(manager)
    .action(action(async () => (await import('../daemon/service.js')).install));
  service
    .command('uninstall')
    .description('stop the daemon and remove the service file')
    .addHelpText('after', examples('service uninstall'))
    .addOption(manager)
    .action(repairAction(async () => (await import('../daemon/service.js')).uninstall));
  service
    .command('print')
    .description('show the service file')
    .addHelpText('after', examples('service print', 'service print --for launchd'))
    .addOption(manager)
    .action(action(async () => (await import('../daemon/service.js')).print));

  program
    .command('pause')
    .description('hold the scheduled runs; the logs are still read')
    .argument('[duration]', 'such as 90m, 12h, 3d or 2w; the default is until "harvest resume"')
    .addHelpText('after', '\nExamples:\n  harvest pause\n  harvest pause 3d')
    .action(repairAction(async () => (await import('../daemon/pause.js')).pause));
  program
    .command('resume')
    .description('end a pause; a run that was missed happens once')
    .addHelpText('after', examples('resume'))
    .action(repairAction(async () => (await import('../daemon/pause.js')).resume));

  program
    .command('logs')
    .description("show the daemon's own log")
    .option('-n, --lines <count>', 'how many of the last entries', parseCount, 50)
    .option('--errors', 'only what went wrong')
    .addOption(new Option('-f, --follow', 'keep showing new entries').conflicts('json'))
    .addHelpText('after', '\nExamples:\n  harvest logs --errors\n  harvest logs -n 10 --follow')
    .action(repairAction(async () => (await import('../daemon/logs.js')).logs));
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}
