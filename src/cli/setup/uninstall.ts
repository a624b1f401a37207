import { UsageError } from '../../common/errors.js';
import { counted } from '../../common/text/cut.js';
import { uninstallAll } from '../../runs/setup/uninstall.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { confirmErasing } from './questions.js';

export async function uninstall(
  context: Context,
  { options }: Input<{ purge?: boolean; yes?: boolean }>,
): Promise<Report> {
  const { library, stateDir } = context.paths;
  if (options.purge && !options.yes && !context.dryRun) {
    if (!process.stdin.isTTY)
      throw new UsageError('--purge erases for good, and there is no terminal to ask in. Pass --yes.');
    await confirmErasing('Erase the evidence, the record of uses, your profile and the settings?');
  }
  const removal = await uninstallAll(context, { purge: options.purge ?? false });
  const { service, links, plugin, purged, left } = removal;
  const removed = [...(service ? [service] : []), ...links, ...plugin, ...purged];
  const verb = context.dryRun ? 'Would remove' : 'Removed';
  const lines = [
    removed.length > 0 ? `${verb}:\n${removed.map((path) => `  ${path}`).join('\n')}` : 'Nothing to remove.',
    left.length > 0 && `Left alone: ${counted(left.length, 'other item')}, such as ${left[0]}.`,
    `Your skills stay in ${library}.`,
    !options.purge && `What was read stays in ${stateDir}; --purge erases it.`,
    'To remove the program itself: npm uninstall -g skill-harvester',
  ];
  return { json: { ...removal, library }, text: () => lines.filter(Boolean).join('\n') };
}
