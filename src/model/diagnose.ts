import { orNothing } from '../common/errors.js';
import { redact } from '../common/redact/redact.js';
import { cut, oneLine } from '../common/text/cut.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, offsetsOf } from '../common/time.js';
import type { Context } from '../store/context.js';
import { withholdsApiKey } from './claude.js';
import { type FailureKind, ModelFailure } from './failure.js';
import type { ClaudeResult } from './result.js';
import type { Supervised } from './supervise.js';

type Circumstances = Pick<Context, 'env' | 'settings' | 'now'>;

const LOG_IN = 'Run `claude auth login`.';
const STAYS_DUE = 'The work stays due for the next run.';

/** What went wrong, and its cure. */
const ADVICE: Record<FailureKind, [string, string]> = {
  'missing-binary': ['Cannot start claude', 'Reinstall Claude Code, or set HARVEST_CLAUDE_BIN to a working copy.'],
  'old-version': ['This Claude Code is too old for the flags that harvest needs', 'Run `claude update`.'],
  'not-logged-in': ['Claude Code is not logged in', LOG_IN],
  'bad-key': ['The API key was refused', 'Replace it, or remove it and run `claude auth login`.'],
  'login-expired': ["Claude Code's login has expired or was refused", LOG_IN],
  forbidden: ['This account may not use the model', "Check the account's or the gateway's permissions."],
  'usage-limit': ["The plan's usage limit is reached", 'The work stays due until the limit resets.'],
  'extra-usage': [
    "The plan's allowance is used up, and more calls would be paid extra usage",
    'The work stays due until it resets. To pay for it, set model.useExtraUsage to true.',
  ],
  'wrong-account': [
    'Nothing is sent, because the service would not use the account that it was installed with',
    'In a shell where claude uses the right account, run: harvest service install',
  ],
  'rate-limit': ['The API is rate-limiting this account', `Wait a while, or lower limits.calls. ${STAYS_DUE}`],
  'no-credit': ['The API account has no credit left', 'Add credit, or log in to a subscription.'],
  overloaded: ['The API is overloaded', `Try again later. ${STAYS_DUE}`],
  'server-error': ['The API had a server error', `Try again later. ${STAYS_DUE}`],
  unreachable: ['Cannot reach the API', 'Check the network, any proxy, and ANTHROPIC_BASE_URL.'],
  'unknown-model': ['The model is unknown, or closed to this account', 'Set model.name to another, such as sonnet.'],
  'prompt-too-long': ['The prompt is too long for the model', 'Set model.name to one with a larger context.'],
  'no-answer': ['The model gave no structured answer', `${STAYS_DUE} If it recurs, try another model.name.`],
  'bad-answer': ["The model's answer does not fit the schema", `${STAYS_DUE} If it recurs, try another model.name.`],
  timeout: [
    'claude timed out and was stopped',
    'Raise model.timeoutSeconds. If this happens only in the background, claude may be waiting for a locked keychain: run `harvest doctor`.',
  ],
  interrupted: ['The model call was interrupted', STAYS_DUE],
  crashed: ['claude failed', 'Check that `claude -p hello` works in a terminal.'],
};

const RESET = /resets (?:([A-Z][a-z]{2} \d{1,2})(?:, \d{4})?(?:,| at) )?(\d{1,2})(?::(\d\d))?([ap])m \(([\w/+-]+)\)/;
const FURTHEST_DAYS = 35;

/** Why a run of `claude -p` failed, if it did. Exit status 0 alone does not mean that it worked. */
export function diagnose(
  context: Circumstances,
  run: Supervised,
  result: ClaudeResult | undefined,
): ModelFailure | undefined {
  if (run.stoppedBy) return failure(run.stoppedBy === 'timeout' ? 'timeout' : 'interrupted');
  if (run.startError) return failure('missing-binary', run.startError);
  if (!result) return withoutResult(run);
  if (run.exitCode === 0 && !result.is_error && !result.subtype?.startsWith('error')) return undefined;

  const said = result.result || result.errors.join('; ') || run.stderr || result.subtype || '';
  const kind = kindOf(result, said);
  const { env, settings } = context;
  const { message } = failure(kind, said);
  if ((kind === 'not-logged-in' || kind === 'login-expired') && withholdsApiKey(env, settings.model)) {
    const why = 'ANTHROPIC_API_KEY is set but was not passed on, so that nobody is billed by surprise.';
    return new ModelFailure(kind, `${message} ${why} To pay with it, set model.useApiKey to true in config.yaml.`);
  }
  const resetsAt = kind === 'usage-limit' ? parseResetTime(said, context.now()) : undefined;
  return new ModelFailure(kind, message, { resetsAt });
}

export function failure(kind: FailureKind, detail = '', resetsAt?: number): ModelFailure {
  const [cause, cure] = ADVICE[kind];
  const quoted = cut(oneLine(redact(detail)), 240).replace(/\.$/, '');
  return new ModelFailure(kind, `${cause}${quoted && ` (${quoted})`}. ${cure}`, { resetsAt });
}

function withoutResult({ exitCode, signal, stdout, stderr }: Supervised): ModelFailure {
  if (/unknown option|option '.*' argument .* is invalid/.test(stderr)) return failure('old-version', stderr);
  // A wrapper script whose interpreter or target is missing.
  if (exitCode === 126 || exitCode === 127) return failure('missing-binary', stderr);
  const said = stderr.trim() || stdout.trim() || 'no output';
  if (exitCode === 0) return failure('no-answer', said);
  return failure('crashed', `${exitCode === undefined ? (signal ?? 'killed') : `exit ${exitCode}`}: ${said}`);
}

// The wording is a fallback for versions that give no error fields.
function kindOf(result: ClaudeResult, said: string): FailureKind {
  const { api_error: error, subtype } = result;
  const status = result.api_error_status ?? Number(/API Error: (\d{3})/.exec(said)?.[1]);
  if (subtype === 'error_max_structured_output_retries') return 'bad-answer';
  if (subtype === 'error_max_turns' || subtype === 'error_max_budget_usd') return 'no-answer';
  if (error === 'no_credential' || /^Not logged in/.test(said)) return 'not-logged-in';
  if (error === 'usage_limit_reached' || /hit your .*limit|usage limit reached/i.test(said)) return 'usage-limit';
  if (error === 'connection_failed' || /Connection (?:error|refused)|Unable to connect/.test(said))
    return 'unreachable';
  if (result.terminal_reason === 'prompt_too_long' || status === 413) return 'prompt-too-long';
  if (status === 402 || /credit balance/i.test(said)) return 'no-credit';
  if (/Invalid API key/i.test(said)) return 'bad-key';
  if (status === 401) return /api.key/i.test(said) ? 'bad-key' : 'login-expired';
  if (status === 403) return 'forbidden';
  if (status === 404) return 'unknown-model';
  if (status === 429) return 'rate-limit';
  if (status === 529) return 'overloaded';
  return status >= 500 ? 'server-error' : 'crashed';
}

/** The next moment that fits Claude Code's `resets 10pm (UTC)` or `resets Mar 3, 9:30am (Europe/Berlin)`. */
export function parseResetTime(message: string, now: number): number | undefined {
  const [, date, hour, minute = '0', half, timeZone] = RESET.exec(message) ?? [];
  if (!timeZone) return undefined;
  const timeOfDay = ((Number(hour) % 12) + (half === 'p' ? 12 : 0)) * HOUR_MS + Number(minute) * MINUTE_MS;
  const offsetAt = orNothing(() => offsetsOf(timeZone));
  if (!offsetAt) return undefined;
  const day = new Intl.DateTimeFormat('en-US', { timeZone, month: 'short', day: 'numeric' });
  for (let ahead = -1; ahead <= FURTHEST_DAYS; ahead++) {
    const onTheClock = (Math.floor(now / DAY_MS) + ahead) * DAY_MS + timeOfDay;
    const at = onTheClock - offsetAt(onTheClock - offsetAt(onTheClock));
    // Seconds are not shown, so the minute that has just begun is still to come.
    if (at + MINUTE_MS > now && (!date || day.format(at) === date)) return at;
  }
  return undefined;
}
