import { join } from 'node:path';
import { z } from 'zod';
import { claudeSettings, effectiveEnvironment } from '../common/claude-settings.js';
import { parseJson } from '../common/files.js';
import { statePaths } from '../common/paths.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { claudeEnvironment, requireClaude, withholdsApiKey } from './claude.js';
import { failure } from './diagnose.js';
import { ModelFailure } from './failure.js';
import { runClaude, type Supervised } from './supervise.js';

export interface Account {
  kind: 'subscription' | 'api-key' | 'gateway' | 'cloud' | 'none' | 'unknown';
  /** Who pays for model calls, as a sentence. */
  description: string;
  /** The provider, the way of logging in and a digest of who. Absent when there is no login. */
  id?: string;
}

type Circumstances = Pick<Context, 'env' | 'settings'>;

/** `HARVEST_ACCOUNT` of a service that was installed before any login. */
export const ANY_ACCOUNT = 'any';

const TIMEOUT_MS = 20_000;
const WITHHELD = 'ANTHROPIC_API_KEY is set but not used, because model.useApiKey is false.';

const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().nullish(),
  apiProvider: z.string().nullish(),
  apiKeySource: z.string().nullish(),
  email: z.string().nullish(),
  orgId: z.string().nullish(),
});

/** Asks `claude` itself, in the environment that calls get. It makes no model call. */
export async function payingAccount(context: Circumstances): Promise<Account> {
  const { stdout } = await query(context, ['auth', 'status']);
  const status = statusSchema.safeParse(parseJson(stdout)).data;
  const account = { ...accountOf(status, variablesOf(context)), id: status?.loggedIn ? idOf(status) : undefined };
  if (!withholdsApiKey(context.env, context.settings.model)) return account;
  return { ...account, description: `${account.description} ${WITHHELD}` };
}

/**
 * Why a service must send nothing. `service install` puts the shell's account in `HARVEST_ACCOUNT`, and in
 * `HARVEST_NEEDS` the names of the secrets that it could not store: `claude auth status` does not show them all.
 */
export function accountFault(context: Circumstances, account: Account): ModelFailure | undefined {
  const { HARVEST_ACCOUNT: expected = ANY_ACCOUNT, HARVEST_NEEDS: needs = '' } = context.env;
  const variables = variablesOf(context);
  const lacking = needs.split(',').filter((name) => name && !variables[name]);
  if (lacking.length > 0) {
    const file = join(statePaths(context.env).claudeDir, 'settings.json');
    return new ModelFailure(
      'wrong-account',
      `Nothing is sent, because the service lacks ${lacking.join(', ')} from your shell, and secrets are not stored. ` +
        `Add that under "env" in ${file}, or unset it and run: harvest service install`,
    );
  }
  if (expected === ANY_ACCOUNT || expected === account.id) return undefined;
  if (account.kind === 'none') return failure('not-logged-in');
  if (account.id) return failure('wrong-account', `then ${expected}, now ${account.id}`);
  const cure = 'It may be waiting for a locked keychain: run `harvest doctor`.';
  return new ModelFailure('wrong-account', `Nothing is sent. ${account.description} ${cure}`);
}

/** Such as `2.1.358`; nothing when `claude` does not run. */
export async function claudeVersion(context: Circumstances): Promise<string | undefined> {
  return /\d+\.\d+\.\d+/.exec((await query(context, ['--version'])).stdout)?.[0];
}

function query({ env, settings }: Circumstances, args: string[]): Promise<Supervised> {
  return runClaude(requireClaude(env), args, { env: claudeEnvironment(env, settings.model), timeoutMs: TIMEOUT_MS });
}

function variablesOf({ env }: Circumstances): NodeJS.ProcessEnv {
  return effectiveEnvironment(env, claudeSettings(statePaths(env).claudeDir));
}

function idOf({ apiProvider, authMethod, email, orgId }: z.infer<typeof statusSchema>): string {
  const who = (email || orgId) && digest(`${email} ${orgId}`, 8);
  return [apiProvider, authMethod, who].filter(Boolean).join('/');
}

function accountOf(status: z.infer<typeof statusSchema> | undefined, env: NodeJS.ProcessEnv): Account {
  if (!status) return { kind: 'unknown', description: '`claude auth status` did not say which account pays.' };
  if (!status.loggedIn) return { kind: 'none', description: 'Claude Code is not logged in.' };
  if (status.apiProvider && status.apiProvider !== 'firstParty') {
    return { kind: 'cloud', description: `Model calls are billed to your ${status.apiProvider} account.` };
  }
  if (env.ANTHROPIC_AUTH_TOKEN) {
    return { kind: 'gateway', description: 'Model calls are billed to the account behind ANTHROPIC_AUTH_TOKEN.' };
  }
  if (status.apiKeySource || status.authMethod?.startsWith('api_key')) {
    const source = status.apiKeySource ? ` (from ${status.apiKeySource})` : '';
    return { kind: 'api-key', description: `Model calls are billed to an API key${source}.` };
  }
  return { kind: 'subscription', description: "Model calls count against your Claude subscription's usage." };
}
