import { drawPlan } from '../../loop/plan/draw.js';
import { type LoopFile, loadLoop } from '../../loop/plan/load.js';
import { waitsFor } from '../../loop/plan/order.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';

export function check(context: Context, { args: [file = ''] }: Input<object>): Report {
  return planReport(loadLoop(context, file, process.cwd()));
}

export function planReport({ name, path, plan, skills }: LoopFile): Report {
  const drawing = drawPlan(name, plan);
  const phases = plan.phases.map(({ id, skill }, index) => ({
    id,
    waitsFor: waitsFor(plan, index),
    skill: skill && skills.get(skill)?.path,
  }));
  return { json: { ok: true, name, file: path, mode: plan.mode, phases, plan: drawing }, text: () => drawing };
}
