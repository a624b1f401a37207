import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from './files.js';

const fileSchema = z.object({
  env: z.record(z.string(), z.coerce.string()).catch({}),
  model: z.string().optional().catch(undefined),
  disableAllHooks: z.boolean().optional().catch(undefined),
  skillListingBudgetFraction: z.number().positive().optional().catch(undefined),
});

export type ClaudeSettings = z.infer<typeof fileSchema> & { file: string };

/** Claude Code's settings files that apply in `folder`, the strongest first. One that cannot be read is left out. */
export function claudeSettings(claudeDir: string, folder?: string): ClaudeSettings[] {
  const inProject = folder ? ['settings.local.json', 'settings.json'].map((name) => join(folder, '.claude', name)) : [];
  return [...inProject, join(claudeDir, 'settings.json')].flatMap((file) => {
    const settings = readJson(file, fileSchema);
    return settings ? { ...settings, file } : [];
  });
}

/** The variables that Claude Code runs with: those in its settings win over the shell's. */
export function effectiveEnvironment(env: NodeJS.ProcessEnv, settings: ClaudeSettings[]): NodeJS.ProcessEnv {
  return Object.assign({}, env, ...settings.map((file) => file.env).reverse());
}

/** A variable that is a switch, as Claude Code reads it. */
export function isOn(value = ''): boolean {
  return /^(1|true|yes|on)$/i.test(value.trim());
}
