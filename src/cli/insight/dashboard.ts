import { once } from 'node:events';
import { HarvestError, messageOf } from '../../common/errors.js';
import { writeWhole } from '../../common/files.js';
import { resolvePath } from '../../common/paths.js';
import { takeSnapshot } from '../../dashboard/data/dashboard.js';
import { renderPage } from '../../dashboard/page.js';
import { placesToRead } from '../../logs/ingest.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';

export async function dashboard(
  context: Context,
  { options }: Input<{ out?: string; port?: number }>,
): Promise<Report> {
  if (options.out !== undefined) return writePage(context, resolvePath(options.out, context.paths.home));
  if (options.json) return { json: await takeSnapshot(context), text: () => '' };

  // A mistyped --logs is said here, and not by the first visit.
  placesToRead(context);
  const { servePage } = await import('../../dashboard/server.js');
  const serving = await servePage(async () => renderPage(await takeSnapshot(context)), options.port ?? 0);
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  process.stdout.write(`The dashboard is at ${serving.url}\n`);
  context.reporter.say('Reload the page for the latest figures. Ctrl-C stops it.');
  await stopped;
  serving.close();
  return { json: null, text: () => '' };
}

async function writePage(context: Context, file: string): Promise<Report> {
  const page = renderPage(await takeSnapshot(context));
  const bytes = Buffer.byteLength(page);
  try {
    if (!context.dryRun) writeWhole(file, page, 0o600);
  } catch (cause) {
    throw new HarvestError(`Cannot write ${file}: ${messageOf(cause)}. Give --out a file that you may write.`, {
      cause,
    });
  }
  const wrote = `${context.dryRun ? 'Would write' : 'Wrote'} ${file} (${Math.ceil(bytes / 1000)} KB)`;
  return { json: { file, bytes }, text: () => `${wrote}. It quotes your prompts, so read it before you share it.` };
}
