import { join } from 'node:path';
import { z } from 'zod';
import { unique } from '../../common/collections.js';
import { messageOf, UsageError } from '../../common/errors.js';
import { readTextIfPresent } from '../../common/files.js';
import { ancestors } from '../plan/load.js';

/** What a phase keeps of the person's Claude Code settings: how to log in, and what is forbidden. */
export interface CarriedSettings {
  login: object;
  env: Record<string, string>;
  deny: string[];
}

export const NOTHING_CARRIED: CarriedSettings = { login: {}, env: {}, deny: [] };

const rules = z.array(z.string()).default([]);
const settingsFile = z.object({
  permissions: z.object({ deny: rules, ask: rules }).prefault({}),
  env: z.record(z.string(), z.coerce.string()).default({}),
  apiKeyHelper: z.string().optional(),
  awsAuthRefresh: z.string().optional(),
  awsCredentialExport: z.string().optional(),
});

/**
 * Allow rules add up across settings files, and a person's `Bash` would swallow a phase's `Bash(git diff *)`.
 * So no settings file is loaded, and whatever the grant does not allow is refused without asking.
 */
export function permissionFlags(tools: string[], { login, deny }: CarriedSettings, cwd: string): string[] {
  const names = unique(tools.map((rule) => rule.replace(/\(.*/s, '')));
  const permissions = { allow: tools.map((rule) => anchor(rule, cwd)), deny };
  return [
    ...['--setting-sources', '', '--permission-mode', 'dontAsk', '--tools', names.join(',')],
    ...['--settings', JSON.stringify({ ...login, permissions, disableAllHooks: true })],
  ];
}

/** A project's files can only forbid: they never choose the account that pays. */
export function carriedSettings(claudeDir: string, cwd: string): CarriedSettings {
  const personal = readSettings(join(claudeDir, 'settings.json'));
  const { permissions: _, env, ...login } = personal;
  const forbidden = ({ permissions }: typeof personal, root: string): string[] =>
    [...permissions.deny, ...permissions.ask].map((rule) => anchor(rule, root));
  const inProjects = ancestors(cwd).flatMap((root) =>
    ['settings.json', 'settings.local.json'].flatMap((name) =>
      forbidden(readSettings(join(root, '.claude', name)), root),
    ),
  );
  return { login, env, deny: unique([...forbidden(personal, claudeDir), ...inProjects]) };
}

/** `Read(/secrets)` is relative to where its file belongs, and `Read(//secrets)` is absolute. */
function anchor(rule: string, root: string): string {
  return rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(/${join(root, '/')}`);
}

function readSettings(path: string): z.infer<typeof settingsFile> {
  try {
    return settingsFile.parse(JSON.parse(readTextIfPresent(path)?.trim() || '{}'));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UsageError(`Cannot read ${path}, whose deny rules a loop must keep: ${cause}. Mend it and retry.`);
  }
}
