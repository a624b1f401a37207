import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Supervised, supervise } from '../../model/supervise.js';
import type { CallOutcome, CommandCall } from '../engine/ports.js';
import { joinOutputs } from '../engine/run.js';
import { formatDuration } from '../plan/format.js';
import type { Site } from './runner.js';

// Below what `supervise` keeps, so that output which has lost its beginning is never taken for whole.
const MAX_OUTPUT_BYTES = 10_000_000;

/** Runs a command exactly as the file has it. Data reaches it on stdin and in files. */
export async function runCommand({ loop, env, temporary }: Site, call: CommandCall): Promise<CallOutcome> {
  const { command, data, signal, timeoutMs } = call;
  const place = (name: string, text: string): string => {
    writeFileSync(join(temporary, name), text);
    return join(temporary, name);
  };
  mkdirSync(join(temporary, 'inputs'));
  for (const { from, text } of data.inputs) place(join('inputs', from), text);
  const run = await supervise('/bin/sh', ['-c', command], {
    cwd: loop.cwd,
    input: joinOutputs(data.inputs.map(({ text }) => text)),
    env: {
      ...env,
      LOOP_ROUND: String(data.round),
      LOOP_TRY: String(data.attempt),
      LOOP_INPUTS: join(temporary, 'inputs'),
      LOOP_FINDINGS: place('findings', data.findings),
      LOOP_PREVIOUS: place('previous', data.previous),
    },
    signal,
    timeoutMs,
  });
  if (Buffer.byteLength(run.stdout) > MAX_OUTPUT_BYTES) {
    const detail = 'Its output is over the limit of 10 MB. Send it to a file in $LOOP_SCRATCH.';
    return { status: 'failed', output: '', detail, costUsd: 0 };
  }
  const status = run.stoppedBy === 'abort' ? 'cut' : run.exitCode === 0 && !run.stoppedBy ? 'ok' : 'failed';
  return { status, output: run.stdout, detail: joinOutputs([run.stderr, endingOf(run, timeoutMs)]), costUsd: 0 };
}

export function endingOf({ stoppedBy, startError, exitCode, signal }: Supervised, timeoutMs = 0): string {
  if (stoppedBy)
    return stoppedBy === 'timeout' ? `Timed out after ${formatDuration(timeoutMs)}.` : 'Stopped with the run.';
  if (startError) return `Could not start: ${startError}.`;
  return exitCode === undefined ? `Killed by ${signal ?? 'a signal'}.` : `Exit status ${exitCode}.`;
}
