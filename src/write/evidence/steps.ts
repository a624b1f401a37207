import type { Step } from '../../common/events.js';
import { type Action, isNotable } from '../../learn/mine/work/work.js';
import { skipsACheck } from '../gates/risk.js';
import { isAimlessLook, isHousekeeping } from '../runs.js';

/** Reading, housekeeping and edits of that day's source files say nothing about a job. */
export function isTelling(action: Action): boolean {
  if (action.file) return isNotable(action);
  return action.call ? !isAimlessLook(action) && !isHousekeeping(action.key) : action.role !== 'look';
}

export function skipsCheck(step: Step): boolean {
  return step.kind === 'command' && skipsACheck(step.command);
}
