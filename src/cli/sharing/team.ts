import { resolvePath } from '../../common/paths.js';
import { counted } from '../../common/text/cut.js';
import { rewriteProposals } from '../../curate/proposals/inbox.js';
import { type ExportOptions, exportSkills } from '../../runs/share/export.js';
import { promoteSkill } from '../../runs/share/promote.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { closed } from '../library/wording.js';

export async function exportTo(
  context: Context,
  { args: [dir = '', ...names], options }: Input<Omit<ExportOptions, 'names'>>,
): Promise<Report> {
  const exported = await exportSkills(context, resolvePath(dir, context.paths.home), { ...options, names });
  const { folder, skills, written, notes, plugin, marketplace } = exported;
  const lines = [
    written.length > 0
      ? `Exported ${counted(skills.length, 'skill')} to ${folder}: ${skills.join(', ')}`
      : `${folder} is up to date.`,
    ...noted(notes),
    '',
    'Read it, commit it, and your team installs it with:',
    '  claude plugin marketplace add <the repository or folder>',
    `  claude plugin install ${plugin}@${marketplace}`,
  ];
  return { json: exported, text: () => closed(context, lines) };
}

export async function promote(
  context: Context,
  { args: [name = ''], options }: Input<{ to?: string }>,
): Promise<Report> {
  const to = options.to === undefined ? undefined : resolvePath(options.to, context.paths.home);
  const promoted = await promoteSkill(context, name, { to, cwd: process.cwd() });
  await rewriteProposals(context);
  const lines = [
    `Moved ${promoted.name} to ${promoted.folder}. It is no longer revised or curated.`,
    ...noted(promoted.notes),
    `Read it and commit it. To take it back: harvest undo ${promoted.name}`,
  ];
  return { json: promoted, text: () => closed(context, lines) };
}

function noted(notes: string[]): string[] {
  return notes.map((note) => `  Note: ${note}`);
}
