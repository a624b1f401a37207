import type { Outcome } from '../../common/events.js';

const STATUS_LINE =
  /^[ \t<([*_]{0,8}(?:error: )?(?:(?:process |command |shellId: \w{1,40} )?(?:exited|failed|completed) with (?:exit )?(?:code|status)|exit(?:[ _]code| status)?|退出码|終了コード)[*_:：=` ]{1,6}(-?\d{1,10})[>)\]*_`. ]{0,4}$/im;
const REFUSAL =
  /^(?:error: )?(?:the user doesn't want to (?:proceed|take this action)|the user (?:has )?rejected|user rejected|(?:\w+ command |patch )?rejected by (?:the )?user|permission to use \S+ .{0,2000}has been denied)/i;

const REFUSAL_REASON =
  /(?:the user said|following reason for the rejection|with the following feedback):\s*([\s\S]+?)(?:\n\nNote: [\s\S]*)?$/;

/** What the person typed when they refused a call. */
export function refusalReason(output: string): string | undefined {
  return /^(?:Error: )?(?:The user|User rejected|Permission (?:to use|for this))/.test(output)
    ? REFUSAL_REASON.exec(output)?.[1]
    : undefined;
}

export function outcomeOfCode(code: unknown): Outcome {
  if (typeof code !== 'number') return 'unknown';
  return code === 0 ? 'ok' : 'failed';
}

/** What the agent's own notes in a call's output say of it: a refusal or an exit status. */
export function outcomeShownIn(output: string): Outcome {
  if (REFUSAL.test(output.trimStart())) return 'denied';
  const status = STATUS_LINE.exec(output);
  return outcomeOfCode(status && Number(status[1]));
}
