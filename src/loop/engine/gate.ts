import { oneLine } from '../../common/text/cut.js';
import type { Gate } from '../plan/format.js';
import type { CallOutcome, Data, JudgeOutcome } from './ports.js';
import { type ActiveRun, joinOutputs } from './run.js';

interface Verdict {
  passed: boolean;
  findings: string;
  evidence: object[];
}

export interface Check {
  gate: Gate;
  what: 'gate' | 'trigger' | 'break' | 'acceptance';
  phase?: string;
  /** Where in the round's folder the verdict goes. */
  folder: string;
  inputs: Data['inputs'];
  attempt: number;
  timeoutMs?: number;
}

const FINDINGS_LIMIT = 8000;

/** Gives no verdict when the run stopped before there was one. */
export async function runCheck(run: ActiveRun, check: Check): Promise<Omit<Verdict, 'evidence'> | undefined> {
  const { gate, what, phase, folder } = check;
  if (run.stopped()) return undefined;
  const finish = run.begin({ phase, what });
  const verdicts = gate.command ? await byCommand(run, check, gate.command) : await byJudges(run, check);
  const isComplete = verdicts.length === (gate.judges ?? 1);
  const passed = isComplete && verdicts.every((verdict) => verdict.passed);
  run.record(`${folder}${what}.json`, { check: gate, passed, verdicts });
  const [yes, no] = what === 'trigger' ? ['holds', 'does not hold'] : ['passed', 'failed'];
  const findings = verdicts.flatMap((verdict) => (verdict.passed === passed ? verdict.findings : [])).join('\n');
  if (isComplete && !passed) finish(no, what === 'trigger' ? undefined : findings);
  else finish(passed ? yes : 'stopped');
  return isComplete ? { passed, findings } : undefined;
}

/** What a failed call has to tell the next try. Tools sum up at the end, so that is the part kept. */
export function findingsOf({ output, detail }: CallOutcome): string {
  const text = joinOutputs([output, detail]).trim();
  if (text.length <= FINDINGS_LIMIT) return text;
  // Whole lines only: a secret that is cut in two might escape being masked.
  const tail = text.slice(-FINDINGS_LIMIT);
  return `…${tail.includes('\n') ? tail.slice(tail.indexOf('\n')) : ''}`;
}

async function byCommand(run: ActiveRun, { inputs, attempt, timeoutMs }: Check, command: string): Promise<Verdict[]> {
  const data = { round: run.state.round, attempt, inputs, findings: '', previous: '' };
  const outcome = await run.ports.runner.command({ command, data, timeoutMs, signal: run.signal });
  if (outcome.status === 'cut') return [];
  const { status, output, detail } = outcome;
  return [{ passed: status === 'ok', findings: findingsOf(outcome), evidence: [{ output, detail }] }];
}

async function byJudges(run: ActiveRun, { gate, inputs, timeoutMs }: Check): Promise<Verdict[]> {
  const { criteria = '', judges = 1, model = run.plan.model } = gate;
  // Masked here, since quotes are looked up in exactly what the judge saw.
  const output = run.ports.mask(joinOutputs(inputs.map(({ text }) => text)));
  const verdicts: Verdict[] = [];
  while (verdicts.length < judges && !run.stopped()) {
    const outcome = await run.spend((dollars) =>
      run.ports.runner.judge({ criteria, output, model, dollars, timeoutMs, signal: run.signal }),
    );
    if (outcome.status === 'cut' || outcome.status === 'blocked') break;
    verdicts.push(weigh(outcome, output));
  }
  return verdicts;
}

function weigh({ judgement, detail }: JudgeOutcome, output: string): Verdict {
  if (!judgement) return { passed: false, findings: `The judge gave no verdict: ${detail}`, evidence: [] };
  const { pass, findings } = judgement;
  const seen = oneLine(output);
  const evidence = judgement.evidence.filter(({ quote }) => oneLine(quote) && seen.includes(oneLine(quote)));
  if (evidence.length > 0) return { passed: pass, findings, evidence };
  const cause = 'The judge quoted nothing that is in the output, so its verdict does not count.';
  return { passed: false, findings: `${cause} ${findings}`.trim(), evidence };
}
