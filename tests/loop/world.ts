import { runRounds } from '../../src/loop/engine/rounds.js';
import { stateFor } from '../../src/loop/engine/state.js';
import { loopSchema } from '../../src/loop/plan/format.js';

export const failed = (output = 'broken') => ({ status: 'failed', output });

/** A plan with a goal whose acceptance command is `accept`. */
export function planOf({ goal, ...rest }) {
  const whole = { statement: 'Done.', acceptance: { command: 'accept' }, max_iterations: 5, ...goal };
  return loopSchema.parse({ mode: 'sequential', goal: whole, ...rest });
}

/**
 * The engine's ports with a simulated clock. `answer(name, call)` scripts each call: a command is named by its text,
 * a model phase by its id, a judge by its criteria. It gives part of an outcome, and `ms`, the time it takes.
 */
export function simulate(plan, answer = () => undefined, { interruptAt, data, thinkMs, saved } = {}) {
  const world = { now: 0, calls: [], files: new Map(), saves: [], state: stateFor(plan, saved), busiest: 0 };
  const timers = new Set();
  const after = (ms, act) => {
    const timer = { at: world.now + ms, act };
    timers.add(timer);
    return () => timers.delete(timer);
  };
  const interrupt = new AbortController();
  if (interruptAt !== undefined) after(interruptAt, () => interrupt.abort());
  let busy = 0;

  const perform = (name, call) =>
    new Promise((resolve) => {
      const made = { name, ...call, at: world.now, round: world.state.round, spentBefore: world.state.spentUsd };
      world.calls.push(made);
      world.busiest = Math.max(world.busiest, ++busy);
      const { ms = 10, ...scripted } = answer(name, made) ?? {};
      const end = (outcome) => {
        cancel();
        call.signal.removeEventListener('abort', cut);
        busy--;
        made.outcome = { status: 'ok', output: `${name} ${made.round}\n`, detail: '', costUsd: 0, ...outcome };
        resolve(made.outcome);
      };
      const cut = () => end({ status: 'cut' });
      const cancel = after(ms, () => end(scripted));
      call.signal.addEventListener('abort', cut);
    });

  const ports = {
    runner: {
      command: (call) => perform(call.command, call),
      work: (call) => perform(call.phase.id, call),
      judge: (call) => perform(call.criteria, call),
    },
    trail: {
      write: (path, content) => world.files.set(path, structuredClone(content)),
      save: (state) => world.saves.push(structuredClone(state)),
    },
    clock: { now: () => world.now, after },
    interrupt: interrupt.signal,
    askData: () => (thinkMs ? new Promise((resolve) => after(thinkMs, () => resolve(data))) : Promise.resolve(data)),
    mask: (text) => text,
    say: () => {},
  };

  return (async () => {
    let stop = null;
    const finished = runRounds(plan, world.state, ports).then((result) => {
      stop = result;
    });
    for (;;) {
      await Promise.race([finished, new Promise(setImmediate)]);
      if (stop) break;
      const next = [...timers].reduce((soonest, timer) => (timer.at < soonest.at ? timer : soonest));
      timers.delete(next);
      world.now = next.at;
      next.act();
    }
    const names = world.calls.map(({ name }) => name);
    return { ...world, stop, names, busy, interrupted: interrupt.signal.aborted };
  })();
}
