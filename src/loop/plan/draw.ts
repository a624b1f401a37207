import { groupBy } from '../../common/collections.js';
import { redact } from '../../common/redact/redact.js';
import { counted, cut, oneLine } from '../../common/text/cut.js';
import { callsModel, formatDuration, type Gate, type Loop, type Phase, type Plan, retriesOf } from './format.js';
import { waitsFor } from './order.js';

const EXCERPT = 72;

/** The plan as text: phases that may run together share a step. */
export function drawPlan(name: string, plan: Plan): string {
  const { goal, limits, mode } = plan;
  const bounds = [counted(goal.max_iterations, 'round'), formatDuration(limits.timeout)];
  if (callsModel(plan)) bounds.push(`$${limits.dollars}`);
  return [
    `${name}: ${mode}${mode === 'sequential' ? '' : `, ${plan.max_parallel} at once`}; at most ${bounds.join(', ')}`,
    '',
    ...steps(plan).flatMap((phases, index) => [
      ...phases.flatMap((phase, position) => {
        const lead = position === 0 ? String(index + 1) : '+';
        return [
          `${lead.padStart(3)}  ${phase.id}: ${action(phase)}`,
          ...notes(plan, phase).map((note) => `  │    ${note}`),
        ];
      }),
      '  ▼',
    ]),
    `goal ${oneLine(goal.statement)}`,
    ...goal.constraints.map((constraint) => `       constraint: ${oneLine(constraint)}`),
    `       met by: ${check(goal.acceptance)}`,
    ...(goal.max_iterations > 1
      ? [`       ↺ otherwise back to ${goal.back_to ?? 'the beginning'}; data: ${goal.data}`]
      : []),
  ].join('\n');
}

function steps(plan: Plan): Phase[][] {
  const depths = new Map<string, number>();
  plan.phases.forEach(({ id }, index) => {
    depths.set(id, Math.max(0, ...waitsFor(plan, index).map((other) => (depths.get(other) ?? 0) + 1)));
  });
  return [...groupBy(plan.phases, ({ id }) => depths.get(id)).values()];
}

function action({ command, skill, prompt = '' }: Phase): string {
  if (command) return `$ ${excerpt(command)}`;
  return skill ? `skill ${skill}` : `prompt "${excerpt(prompt)}"`;
}

function notes(plan: Plan, phase: Phase): string[] {
  const loop = plan.loops.find(({ from }) => from === phase.id);
  const retries = retriesOf(phase);
  const atLast = phase.on_failure === 'retry' ? 'abort' : phase.on_failure;
  return [
    phase.needs.length > 0 && `needs: ${phase.needs.join(', ')}`,
    phase.after.length > 0 && `after: ${phase.after.join(', ')}`,
    !phase.command && `tools: ${phase.tools?.join(', ') || 'none'}`,
    phase.gate && `gate: ${check(phase.gate)}`,
    retries > 0 && `retry: ${counted(retries, 'time')}`,
    atLast !== 'abort' && `on failure: ${atLast}`,
    loop && goingBack(loop),
  ].filter((note) => typeof note === 'string');
}

function goingBack(loop: Loop): string {
  const { trigger } = loop;
  const when =
    typeof trigger === 'object'
      ? `if $ ${excerpt(trigger.command)}`
      : { failure: 'on failure', always: 'always' }[trigger];
  const until = loop.break ? `, until ${check(loop.break)}` : '';
  return `↺ back to ${loop.back_to} ${when}${until}; at most ${counted(loop.max_iterations, 'round')}; data: ${loop.data}`;
}

function check({ command, criteria = '', judges = 1 }: Gate): string {
  return command ? `$ ${excerpt(command)}` : `${counted(judges, 'judge')}, "${excerpt(criteria)}"`;
}

function excerpt(text: string): string {
  // Masked first, since half a secret would not be recognised later.
  return cut(oneLine(redact(text)), EXCERPT);
}
