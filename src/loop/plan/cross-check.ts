import { z } from 'zod';
import type { YamlMistake } from '../../store/settings/checked-yaml.js';
import { downstream, finalPhases } from './order.js';

const word = z.string().optional().catch(undefined);
const choice = z.string().toLowerCase().optional().catch(undefined);
const words = z.array(z.string()).catch([]);
const mapping = z.record(z.string(), z.unknown()).optional().catch(undefined);
const orEmpty = <Shape extends z.ZodObject>(shape: Shape): z.ZodCatch<Shape> => shape.catch(shape.parse({}));

// What can still be read of a file whose form is wrong, so that one mistake does not hide the others.
const outlineSchema = orEmpty(
  z.object({
    mode: choice,
    goal: orEmpty(z.object({ acceptance: mapping, needs: words, back_to: word })),
    phases: z
      .array(
        orEmpty(
          z.looseObject({
            id: z.string().catch(''),
            skill: word,
            on_failure: choice,
            needs: words,
            after: words,
            gate: mapping,
          }),
        ),
      )
      .max(1000)
      .catch([]),
    loops: z
      .array(orEmpty(z.object({ from: word, back_to: word, break: mapping })))
      .max(1000)
      .catch([]),
  }),
);
type Outline = z.infer<typeof outlineSchema>;
type Path = YamlMistake['path'];

/** The mistakes that no schema can see. `skillMistake` says why a skill cannot be used, if so. */
export function crossCheck(data: unknown, skillMistake: (name: string) => string | undefined): YamlMistake[] {
  const plan = outlineSchema.parse(data);
  return [
    ...plan.phases.flatMap(({ skill }, index) => {
      const cause = skill && skillMistake(skill.trim());
      return cause ? [{ path: ['phases', index, 'skill'], cause }] : [];
    }),
    ...phaseMistakes(plan),
    ...orderMistakes(plan),
    ...skipMistakes(plan),
    ...loopMistakes(plan),
    ...goalMistakes(plan),
  ];
}

function* phaseMistakes({ phases }: Outline): Generator<YamlMistake> {
  for (const [index, phase] of phases.entries()) {
    const path = ['phases', index];
    // Ids name folders of the trail, and some file systems ignore case.
    if (phase.id && phases.findIndex(({ id }) => id.toLowerCase() === phase.id.toLowerCase()) < index) {
      yield { path: [...path, 'id'], cause: `an earlier phase is called "${phase.id}" too; rename one` };
    }
    if (phase.command !== undefined) {
      for (const key of ['skill', 'prompt', 'tools', 'model'].filter((each) => phase[each] !== undefined)) {
        yield { path: [...path, key], cause: 'a command phase calls no model; remove this key or `command`' };
      }
    } else if (phase.skill === undefined && phase.prompt === undefined) {
      yield { path, cause: 'the phase has nothing to do; give it a skill, a prompt or a command' };
    }
    yield* gateMistakes(phase.gate, [...path, 'gate']);
  }
}

function* orderMistakes(plan: Outline): Generator<YamlMistake> {
  for (const [index, phase] of plan.phases.entries()) {
    for (const key of ['needs', 'after'] as const) {
      for (const [position, id] of phase[key].entries()) {
        const path = ['phases', index, key, position];
        if (indexOf(plan, id) < 0) yield unknownPhase(plan, id, path);
        else if (plan.mode === 'parallel') yield { path, cause: 'parallel phases cannot wait; use `mode: mixed`' };
        else if (indexOf(plan, id) >= index) yield { path, cause: `"${id}" is not an earlier phase; move it up` };
      }
    }
  }
}

function* skipMistakes(plan: Outline): Generator<YamlMistake> {
  const { needs, acceptance } = plan.goal;
  const judged = needs.length === 0 && acceptance?.criteria ? finalPhases(plan) : needs;
  for (const [index, { id, on_failure }] of plan.phases.entries()) {
    if (on_failure !== 'skip') continue;
    const user = plan.phases.find((other) => other.needs.includes(id));
    if (!user && !judged.includes(id)) continue;
    yield {
      path: ['phases', index, 'on_failure'],
      cause: `"${id}" cannot be skipped, since ${user ? `"${user.id}"` : 'the goal'} needs its output; use retry, abort or pause`,
    };
  }
}

function* loopMistakes(plan: Outline): Generator<YamlMistake> {
  for (const [index, loop] of plan.loops.entries()) {
    const { from, back_to } = loop;
    const at = (key: string): Path => ['loops', index, key];
    yield* gateMistakes(loop.break, at('break'));
    if (from && indexOf(plan, from) < 0) yield unknownPhase(plan, from, at('from'));
    if (back_to && indexOf(plan, back_to) < 0) yield unknownPhase(plan, back_to, at('back_to'));
    if (!from || !back_to || indexOf(plan, from) < 0 || indexOf(plan, back_to) < 0) continue;
    if (plan.loops.findIndex((other) => other.from === from) < index) {
      yield { path: at('from'), cause: `another loop starts from "${from}"; keep one` };
    }
    if (indexOf(plan, back_to) > indexOf(plan, from)) {
      yield {
        path: at('back_to'),
        cause: `a jump forward: "${back_to}" comes after "${from}", and a loop only goes back`,
      };
    } else if (['parallel', 'mixed'].includes(plan.mode ?? '') && !downstream(plan, back_to).has(from)) {
      yield {
        path: at('back_to'),
        cause: `"${from}" does not wait for "${back_to}", so going back there cannot change it; link them with needs or after, in mixed mode`,
      };
    }
  }
}

function* goalMistakes(plan: Outline): Generator<YamlMistake> {
  const { acceptance, needs, back_to } = plan.goal;
  yield* gateMistakes(acceptance, ['goal', 'acceptance']);
  if (back_to && indexOf(plan, back_to) < 0) yield unknownPhase(plan, back_to, ['goal', 'back_to']);
  for (const [position, id] of needs.entries()) {
    if (indexOf(plan, id) < 0) yield unknownPhase(plan, id, ['goal', 'needs', position]);
  }
}

function* gateMistakes(gate: Record<string, unknown> | undefined, path: Path): Generator<YamlMistake> {
  if (!gate) return;
  if ((gate.command === undefined) === (gate.criteria === undefined)) {
    yield { path, cause: 'give either `command` or `criteria`' };
  } else if (gate.command !== undefined && (gate.judges !== undefined || gate.model !== undefined)) {
    yield { path, cause: '`judges` and `model` go with `criteria`, not with `command`' };
  }
}

function unknownPhase({ phases }: Outline, id: string, path: Path): YamlMistake {
  return { path, cause: `no phase is called "${id}"; the phases are ${phases.map((phase) => phase.id).join(', ')}` };
}

function indexOf({ phases }: Outline, id: string): number {
  return phases.findIndex((phase) => phase.id === id);
}
