import { type Installation, installService, printService, uninstallService } from '../../runs/setup/service/install.js';
import type { ManagerName } from '../../runs/setup/service/manager.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';

type ServiceInput = Input<{ for?: ManagerName }>;

export async function install(context: Context, { options }: ServiceInput): Promise<Report> {
  const installation = await installService(context, options.for);
  const content = context.dryRun ? `\n\n${installation.content.trimEnd()}` : '';
  return { json: installation, text: () => showInstallation(installation) + content };
}

export function showInstallation({ file, pid, notes }: Installation): string {
  const done = `Installed ${file}. The daemon is up (process ${pid}).`;
  return [pid === undefined ? `Would write ${file} and start the daemon.` : done, ...notes].join('\n');
}

export async function uninstall(context: Context, { options }: ServiceInput): Promise<Report> {
  const file = await uninstallService(context, options.for);
  const done = `${context.dryRun ? 'Would stop the daemon and remove' : 'Stopped the service and removed'} ${file}.`;
  return { json: { removed: file ?? null }, text: () => (file ? done : 'No service is installed.') };
}

export async function print(context: Context, { options }: ServiceInput): Promise<Report> {
  const service = await printService(context, options.for);
  return { json: service, text: () => service.content.trimEnd() };
}
