import { unique } from '../../common/collections.js';

/** As much of a plan as decides what runs after what. */
export interface Ordered {
  mode?: string;
  phases: { id: string; needs: string[]; after: string[] }[];
}

/** The phases that must finish before the one at `index` starts. */
export function waitsFor({ mode, phases }: Ordered, index: number): string[] {
  const previous = phases[index - 1];
  if (mode === 'sequential') return previous ? [previous.id] : [];
  const { needs = [], after = [] } = phases[index] ?? {};
  return unique([...needs, ...after]);
}

/** A phase and all that wait for it, however indirectly: what runs again when a round starts there. */
export function downstream(plan: Ordered, id: string): Set<string> {
  const reached = new Set([id]);
  // Phases wait only for earlier ones, so one pass is enough.
  plan.phases.forEach((phase, index) => {
    if (waitsFor(plan, index).some((other) => reached.has(other))) reached.add(phase.id);
  });
  return reached;
}

/** The phases that nothing waits for. */
export function finalPhases(plan: Ordered): string[] {
  const awaited = new Set(plan.phases.flatMap((_, index) => waitsFor(plan, index)));
  return plan.phases.map(({ id }) => id).filter((id) => !awaited.has(id));
}
