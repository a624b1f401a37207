import type { Step } from '../../mine/types.js';
import { type Action, isNotable } from '../../mine/work/work.js';
import { skipsACheck } from '../gates/risk.js';
import { isAimlessLook } from '../runs.js';

const HOUSEKEEPING = /^(?:mkdir|rm|rmdir|mv|cp|touch|export|sleep)$/;

/** Reading, housekeeping and edits of that day's source files say nothing about a job. */
export function isTelling(action: Action): boolean {
  if (action.file) return isNotable(action);
  return action.call ? !isAimlessLook(action) && !HOUSEKEEPING.test(action.key) : action.role !== 'look';
}

export function skipsCheck(step: Step): boolean {
  return step.kind === 'command' && skipsACheck(step.command);
}
