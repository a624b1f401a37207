import { z } from 'zod';
import type { Context } from '../store/context.js';
import { claudeEnvironment, requireClaude, withholdsApiKey } from './claude.js';
import { parseJson } from './result.js';
import { runClaude } from './run-claude.js';
import type { Supervised } from './supervise.js';

export interface Account {
  kind: 'subscription' | 'api-key' | 'gateway' | 'cloud' | 'none' | 'unknown';
  /** Who pays for model calls, as a sentence. */
  description: string;
}

type Circumstances = Pick<Context, 'env' | 'settings'>;

const TIMEOUT_MS = 20_000;
const WITHHELD = 'ANTHROPIC_API_KEY is set but not used, because model.useApiKey is false.';

const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().nullish(),
  apiProvider: z.string().nullish(),
  apiKeySource: z.string().nullish(),
});

/** Asks `claude` itself, in the environment that calls get. It makes no model call. */
export async function payingAccount(context: Circumstances): Promise<Account> {
  const { stdout } = await query(context, ['auth', 'status']);
  const account = accountOf(statusSchema.safeParse(parseJson(stdout)).data, context.env);
  if (!withholdsApiKey(context.env, context.settings.model)) return account;
  return { ...account, description: `${account.description} ${WITHHELD}` };
}

/** Such as `2.1.358`; nothing when `claude` does not run. */
export async function claudeVersion(context: Circumstances): Promise<string | undefined> {
  return /\d+\.\d+\.\d+/.exec((await query(context, ['--version'])).stdout)?.[0];
}

function query({ env, settings }: Circumstances, args: string[]): Promise<Supervised> {
  return runClaude(requireClaude(env), args, { env: claudeEnvironment(env, settings.model), timeoutMs: TIMEOUT_MS });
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
