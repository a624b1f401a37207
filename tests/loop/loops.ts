import { stringify } from 'yaml';
import { drive, newRun } from '../../src/loop/runs.js';

/** Writes `loop.yaml`: sequential, and with a goal that is met once the phases have run, unless told otherwise. */
export function writeLoop(box, { goal, ...rest }) {
  const whole = { statement: 'Done.', acceptance: { command: 'true' }, max_iterations: 3, ...goal };
  return box.write('loop.yaml', stringify({ mode: 'sequential', goal: whole, ...rest }));
}

/** Runs a loop in this process, in the sandbox's root, with nobody at the terminal. */
export async function runLoop(box, plan) {
  const context = await box.context();
  const operator = { interrupt: new AbortController().signal, askData: async () => undefined };
  return drive(context, newRun(context, writeLoop(box, plan), box.root), operator);
}
