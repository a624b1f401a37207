import { setFlagsFromString } from 'node:v8';
import { HarvestError } from '../common/errors.js';
import type { Context } from '../store/context.js';
import { lockHolder, tryLock } from '../store/lock.js';
import { Daemon } from './daemon.js';
import { type LogEntry, openLog } from './log.js';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

/** Runs the daemon until a signal or an upgrade ends it. Outside a service, `echo` is given its log. */
export async function runDaemon(context: Context, echo: (entry: LogEntry) => void): Promise<'signal' | 'upgrade'> {
  const { stateDir, logDir } = context.paths;
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  // Listing a large folder once would otherwise grow the young heap by 30 MB for good.
  setFlagsFromString('--semi-space-growth-factor=1');

  const lock = tryLock(stateDir, 'daemon');
  if (!lock) {
    const holder = lockHolder(stateDir, 'daemon') ?? 'another harvest';
    throw new HarvestError(`A daemon is already running: ${holder}. One is enough; "harvest status" shows its work.`);
  }
  const isService = context.env.HARVEST_SERVICE !== undefined;
  const { logger, close } = openLog(logDir, isService ? undefined : echo);
  try {
    const { harvest, curate } = context.settings.daemon;
    logger.info(`Daemon started (process ${process.pid}). It harvests at "${harvest}" and curates at "${curate}".`);
    const cause = await new Daemon(context, logger, stop.signal).run(isService);
    logger.info(cause === 'upgrade' ? 'skill-harvester or node was replaced. Restarting.' : 'Daemon stopped.');
    return cause;
  } finally {
    await close();
    lock.release();
  }
}
