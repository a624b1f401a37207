import { type Command, InvalidArgumentError, Option } from 'commander';
import { action, repairAction } from '../action.js';
import { commandAdder } from '../help.js';

export function addDaemonCommands(program: Command): void {
  const command = commandAdder(program);

  command(
    'daemon',
    'follow the logs, harvest nightly and curate weekly, until stopped',
    'daemon',
    'daemon --dry-run     when it would run next',
  ).action(action(async () => (await import('../daemon/daemon.js')).daemon));

  const service = command(
    'service',
    'have launchd or systemd keep the daemon running',
    'service install',
    'service print --for launchd',
  );
  const subcommand = commandAdder(service);
  const manager = new Option('--for <manager>', "the default is this platform's").choices(['launchd', 'systemd']);
  subcommand(
    'install',
    'write the service file, start the daemon and see that it came up; safe to repeat',
    'service install',
    'service install --dry-run',
  )
    .addOption(manager)
    .action(action(async () => (await import('../daemon/service.js')).install));
  subcommand('uninstall', 'stop the daemon and remove the service file', 'service uninstall')
    .addOption(manager)
    .action(repairAction(async () => (await import('../daemon/service.js')).uninstall));
  subcommand('print', 'show the service file', 'service print', 'service print --for launchd')
    .addOption(manager)
    .action(action(async () => (await import('../daemon/service.js')).print));

  command('pause', 'hold the scheduled runs; the logs are still read', 'pause', 'pause 3d')
    .argument('[duration]', 'such as 90m, 12h, 3d or 2w; the default is until "harvest resume"')
    .action(repairAction(async () => (await import('../daemon/pause.js')).pause));
  command('resume', 'end a pause; a run that was missed happens once', 'resume').action(
    repairAction(async () => (await import('../daemon/pause.js')).resume),
  );

  command('logs', "show the daemon's own log", 'logs --errors', 'logs -n 10 --follow')
    .option('-n, --lines <count>', 'how many of the last entries', parseCount, 50)
    .option('--errors', 'only what went wrong')
    .addOption(new Option('-f, --follow', 'keep showing new entries').conflicts('json'))
    .action(repairAction(async () => (await import('../daemon/logs.js')).logs));
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}
