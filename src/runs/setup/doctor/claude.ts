import { join } from 'node:path';
import semver from 'semver';
import { z } from 'zod';
import { claudeSettings, effectiveEnvironment } from '../../../common/claude-settings.js';
import { messageOf } from '../../../common/errors.js';
import { promptFile } from '../../../common/files.js';
import { accountFault, claudeVersion, payingAccount } from '../../../model/account.js';
import { claudeEnvironment, findClaude, requireClaude } from '../../../model/claude.js';
import { ModelFailure } from '../../../model/failure.js';
import { createModel } from '../../../model/model.js';
import { runClaude } from '../../../model/supervise.js';
import type { Context } from '../../../store/context.js';
import { isSecret, routeVariables } from '../service/environment.js';
import { type CheckResult, check, type HealthCheck } from './check.js';

const TESTED_VERSION = '2.1.358';
const NEWEST_FLAGS = ['--safe-mode', '--json-schema', '--no-session-persistence', '--effort'];
const PATIENCE_SECONDS = 45;

/** Found, new enough, logged in and answering, all in `env`. It stops at the first of these that fails. */
export async function checkClaude(
  context: Context,
  env: NodeJS.ProcessEnv,
  { prefix, mayCall }: { prefix: string; mayCall: boolean },
): Promise<HealthCheck[]> {
  const { settings } = context;
  if (settings.writer === 'offline')
    return [await check(`${prefix}claude`, () => ({ detail: 'not needed by the offline writer' }))];
  const model = { ...settings.model, timeoutSeconds: Math.min(settings.model.timeoutSeconds, PATIENCE_SECONDS) };
  // Inherited, not spread: spreading would open the database.
  const there: Context = Object.create(context, { env: { value: env }, settings: { value: { ...settings, model } } });
  const steps = {
    claude: (): CheckResult => found(there, prefix !== ''),
    'claude-version': (): Promise<CheckResult> => newEnough(there),
    login: (): Promise<CheckResult> => loggedIn(there, prefix !== ''),
    ...(mayCall && { model: (): Promise<CheckResult> => answers(there) }),
  };
  const checks: HealthCheck[] = [];
  for (const [name, look] of Object.entries(steps)) {
    context.reporter.progress(`Checking ${prefix}${name}`);
    checks.push(await check(prefix + name, look));
    if (!checks.at(-1)?.ok) break;
  }
  return checks;
}

function found({ env }: Context, isService: boolean): CheckResult {
  const path = findClaude(env);
  if (path) return { detail: path };
  const detail = env.HARVEST_CLAUDE_BIN
    ? `HARVEST_CLAUDE_BIN is ${env.HARVEST_CLAUDE_BIN}: no such program`
    : 'not on PATH';
  if (isService) return { detail, fix: 'In a shell where claude works, run: harvest service install' };
  return {
    detail,
    fix: 'Install Claude Code, or set HARVEST_CLAUDE_BIN to its path. To do without, set writer: offline.',
  };
}

async function newEnough(context: Context): Promise<CheckResult> {
  const version = await claudeVersion(context);
  if (!version) return { detail: '"claude --version" gives no version', fix: 'Reinstall Claude Code.' };
  if (semver.gte(version, TESTED_VERSION)) return { detail: version };
  const env = claudeEnvironment(context.env, context.settings.model);
  const help = await runClaude(requireClaude(context.env), ['--help'], { env, timeoutMs: PATIENCE_SECONDS * 1000 });
  const lacking = NEWEST_FLAGS.filter((flag) => !help.stdout.includes(flag));
  if (lacking.length === 0) return { detail: `${version}, which has the flags that are needed` };
  return { detail: `${version} lacks ${lacking.join(', ')}`, fix: 'Run: claude update' };
}

async function loggedIn(context: Context, isService: boolean): Promise<CheckResult> {
  const account = await payingAccount(context);
  const { kind, description: detail } = account;
  const fault = accountFault(context, account);
  if (fault?.kind === 'wrong-account') return { detail, fix: fault.message };
  if (kind === 'unknown') return { detail, fix: 'See what "claude auth status" prints, and run: claude update' };
  if (kind !== 'none') return { detail };
  if (!isService) return { detail, fix: 'Run: claude auth login. To pay with ANTHROPIC_API_KEY, set model.useApiKey.' };
  const file = join(context.paths.claudeDir, 'settings.json');
  return {
    detail,
    fix: `A service sees no token from your shell. Run "claude auth login", or put it under "env" in ${file}.`,
  };
}

async function answers(context: Context): Promise<CheckResult> {
  const model = createModel(context, { byHand: true, limits: { calls: 1, kilobytes: 10, dollars: 1 } });
  const route = routeOf(context).join(', ');
  try {
    const schema = z.object({ ok: z.boolean().optional() });
    await model.ask({ purpose: 'doctor', system: promptFile('doctor'), prompt: 'Are you there?', schema });
  } catch (error) {
    const kind = error instanceof ModelFailure ? error.kind : undefined;
    if (kind === 'timeout' || kind === 'unreachable') {
      const cause = kind === 'timeout' ? 'takes the request and never answers' : 'cannot be reached';
      return { detail: `the endpoint ${cause}`, fix: `Check the network and these settings: ${route}.` };
    }
    // Any answer at all shows that the model is there.
    if (kind !== 'no-answer' && kind !== 'bad-answer')
      return { detail: `refused, with ${route}`, fix: messageOf(error) };
  }
  return { detail: `answers, with ${route}` };
}

/** Each setting that decides where a call goes, and where it is set. */
function routeOf({ env, paths, settings }: Context): string[] {
  const [stored] = claudeSettings(paths.claudeDir);
  const all = effectiveEnvironment(env, stored ? [stored] : []);
  const shown = routeVariables(all)
    .filter((name) => name !== 'ANTHROPIC_API_KEY' || settings.model.useApiKey || stored?.env[name])
    .map((name) => {
      const where = stored?.env[name] ? ` (in ${stored.file})` : '';
      return `${name}${isSecret(name, all[name]) ? '' : `=${all[name]}`}${where}`;
    });
  return [...shown, `model.name=${settings.model.name}`];
}
