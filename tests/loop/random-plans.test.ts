import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sum } from '../../src/common/collections.js';
import { crossCheck } from '../../src/loop/plan/cross-check.js';
import { retriesOf } from '../../src/loop/plan/format.js';
import { downstream, waitsFor } from '../../src/loop/plan/order.js';
import { planOf, simulate } from './world.js';

const upTo = (max, min = 0) => fc.integer({ min, max });
const data = fc.constantFrom('overwrite', 'overwrite', 'accumulate', 'ask');
const gate = fc.constantFrom('command', 1, 2);
const gateOf = (kind, name) => (kind === 'command' ? { command: name } : kind && { criteria: name, judges: kind });

const plans = fc
  .record({
    mode: fc.constantFrom('sequential', 'parallel', 'mixed'),
    max_parallel: upTo(3, 1),
    limits: fc.record({ timeout: fc.constantFrom(0.1, 0.4, 60, 60), dollars: fc.constantFrom(0, 0.5, 100, 100) }),
    goal: fc.record({ acceptance: gate, max_iterations: upTo(5, 1), data }),
    phases: fc.array(
      fc.record({
        model: fc.boolean(),
        needs: fc.uniqueArray(upTo(4), { maxLength: 2 }),
        gate: fc.option(gate, { nil: undefined, freq: 2 }),
        retry: fc.option(upTo(2), { nil: undefined, freq: 2 }),
        on_failure: fc.constantFrom('abort', 'retry', 'skip', 'pause'),
        loop: fc.option(
          fc.record({
            to: upTo(4),
            trigger: fc.constantFrom('failure', 'always', 'command'),
            break: fc.option(gate, { nil: undefined, freq: 2 }),
            max_iterations: upTo(4, 1),
            data,
          }),
          { freq: 2 },
        ),
      }),
      { minLength: 1, maxLength: 5 },
    ),
  })
  .map(({ phases: drawn, goal, ...rest }) => {
    const phases = drawn.map(({ model, needs, gate, retry, on_failure }, index) => ({
      id: `p${index}`,
      [model ? 'prompt' : 'command']: `p${index}`,
      needs: needs.filter((other) => other < index && rest.mode !== 'parallel').map((other) => `p${other}`),
      after: [],
      gate: gateOf(gate, `gate p${index}`),
      retry,
      on_failure,
    }));
    const loops = drawn.flatMap(({ loop }, index) => {
      if (!loop) return [];
      const { to, trigger, ...more } = loop;
      const from = `p${index}`;
      const back_to = downstream({ ...rest, phases }, `p${to}`).has(from) ? `p${to}` : from;
      const when = trigger === 'command' ? { command: `trigger ${from}` } : trigger;
      return [{ ...more, from, back_to, trigger: when, break: gateOf(loop.break, `break ${from}`) }];
    });
    return planOf({ ...rest, phases, loops, goal: { ...goal, acceptance: gateOf(goal.acceptance, 'accept') } });
  })
  .filter((plan) => crossCheck(plan, () => undefined).length === 0);

const outcomes = fc.array(
  fc.record({ good: fc.constantFrom(true, true, true, false), ms: upTo(40, 1), cost: upTo(20), quotes: upTo(9) }),
  { minLength: 20, maxLength: 60 },
);

function script(drawn) {
  let next = 0;
  return (_name, call) => {
    const { good, ms, cost, quotes } = drawn[next++ % drawn.length];
    const costUsd = call.dollars === undefined ? 0 : Math.min(cost / 100, call.dollars);
    if (!call.criteria) return { status: good ? 'ok' : 'failed', ms, costUsd };
    return {
      ms,
      costUsd,
      judgement: { pass: good, findings: '', evidence: quotes ? [{ quote: 'p', shows: '' }] : [] },
    };
  };
}

const passes = ({ outcome, criteria }) =>
  outcome.status === 'ok' && (!criteria || (outcome.judgement.pass && outcome.judgement.evidence.length > 0));

it('ends every run within its limits, with the right reason and a complete trail', async () => {
  const reasons = new Set();
  const interrupts = fc.option(upTo(400, 1), { nil: undefined, freq: 2 });
  const answers = fc.constantFrom('overwrite', 'accumulate', undefined);
  await fc.assert(
    fc.asyncProperty(plans, outcomes, interrupts, answers, async (plan, drawn, interruptAt, data) => {
      const world = await simulate(plan, script(drawn), { interruptAt, data });
      reasons.add(world.stop.by);
      expectWithinLimits(plan, world);
      expectRightReason(plan, world);
      expectCompleteTrail(plan, world);
    }),
    { seed: 20260301, numRuns: 1500 },
  );
  expect([...reasons].sort()).toEqual(['abort', 'budget', 'goal', 'interrupt', 'max_iterations', 'pause', 'timeout']);
});

it('resumes from any saved state without repeating a finished phase or exceeding the rounds', async () => {
  await fc.assert(
    fc.asyncProperty(plans, outcomes, fc.nat(), async (plan, drawn, pick) => {
      const { saves } = await simulate(plan, script(drawn), { data: 'overwrite' });
      const saved = saves[pick % saves.length];
      const finished = saved.phases.filter(({ next }) => next === 'done' || next === 'skipped').map(({ id }) => id);
      const world = await simulate(plan, script(drawn), { data: 'overwrite', saved: structuredClone(saved) });
      expect(world.calls.filter(({ name, round }) => round === saved.round && finished.includes(name))).toEqual([]);
      expect(world.state.round).toBeLessThanOrEqual(plan.goal.max_iterations);
      expect(saved.elapsedMs + world.now).toBeLessThanOrEqual(plan.limits.timeout);
    }),
    { seed: 20260302, numRuns: 400 },
  );
});

function expectWithinLimits(plan, { state, calls, now, busy, busiest, files }) {
  expect(state.round).toBeLessThanOrEqual(plan.goal.max_iterations);
  expect(now).toBeLessThanOrEqual(plan.limits.timeout);
  expect(sum(calls.map(({ outcome }) => outcome.costUsd))).toBeLessThanOrEqual(plan.limits.dollars + 1e-9);
  expect(busiest).toBeLessThanOrEqual(plan.mode === 'sequential' ? 1 : plan.max_parallel);
  expect(busy).toBe(0);
  for (const { from, max_iterations } of plan.loops) {
    const returns = [...files.values()].filter(
      (file) => file.ending?.startsWith('Back') && file.ending.includes(`from ${from} to`),
    );
    expect(returns.filter(({ round }) => round < state.round).length).toBeLessThan(max_iterations);
  }
  for (const [position, { name, round }] of calls.entries()) {
    const index = plan.phases.findIndex(({ id }) => id === name);
    if (index < 0) continue;
    const inRound = calls.filter((call) => call.round === round && call.name === name);
    expect(inRound.length).toBeLessThanOrEqual(1 + retriesOf(plan.phases[index]));
    const before = calls.slice(0, position).map((call) => call.name);
    expect(before).toEqual(expect.arrayContaining(waitsFor(plan, index)));
  }
}

/** Judged from the calls that were made, not from the engine's own state. */
function expectRightReason(plan, { stop, calls, now, interrupted, state }) {
  const inLastRound = calls.filter(({ round }) => round === state.round);
  const acceptance = inLastRound.filter(({ name }) => name === 'accept');
  const isJudged =
    acceptance.length === (plan.goal.acceptance.judges ?? 1) &&
    acceptance.every(({ outcome }) => outcome.status !== 'cut');
  const lastFailed = ({ id }) => {
    const own = calls.filter(({ name }) => name === id || name === `gate ${id}`);
    return !own.slice(own.findLastIndex(({ name }) => name === id)).every(passes);
  };
  const failedWith = (...policies) =>
    plan.phases.some((phase) => policies.includes(phase.on_failure) && lastFailed(phase));

  expect(stop.by === 'goal').toBe(isJudged && acceptance.every(passes));
  if (stop.by === 'goal') return expect(failedWith('abort', 'retry', 'pause')).toBe(false);
  if (isJudged && state.round === plan.goal.max_iterations) expect(stop.by).toBe('max_iterations');
  if (stop.by === 'max_iterations') {
    const roundsOf = (id) => new Set(calls.filter(({ name }) => name === id).map(({ round }) => round)).size;
    const isUsedUp = plan.loops.some(({ from, max_iterations }) => roundsOf(from) >= max_iterations);
    return expect(isUsedUp || state.round === plan.goal.max_iterations).toBe(true);
  }
  expect(stop.by === 'timeout').toBe(now >= plan.limits.timeout);
  if (stop.by === 'timeout') return;
  expect(stop.by === 'interrupt').toBe(interrupted);
  if (stop.by === 'budget') expect(sum(calls.map(({ outcome }) => outcome.costUsd))).toBeCloseTo(plan.limits.dollars);
  if (stop.by === 'abort') expect(failedWith('abort', 'retry')).toBe(true);
  if (stop.by === 'pause')
    expect(failedWith('pause') || [plan.goal, ...plan.loops].some(({ data }) => data === 'ask')).toBe(true);
}

function expectCompleteTrail(plan, { state, stop, calls, files, saves }) {
  expect(saves.at(-1).stop).toEqual(stop);
  for (let round = 1; round <= state.round; round++) expect(files.get(`round-${round}/round.json`).round).toBe(round);
  for (const { name, round, data, outcome, criteria } of calls) {
    const [what, id] = name.split(' ');
    if (plan.phases.some((phase) => phase.id === name)) {
      const folder = `round-${round}/${name}/try-${data.attempt}`;
      expect(files.get(`${folder}/input.json`)).toMatchObject(data);
      expect(files.get(`${folder}/output.txt`)).toBe(outcome.output);
      expect(files.get(`${folder}/result.json`).status).toBe(outcome.status);
    } else if (outcome.status !== 'cut') {
      const tries = calls.filter(
        (call) =>
          call.name === id && call.round === round && call.at <= calls.find((each) => each.outcome === outcome).at,
      );
      const path = id ? `round-${round}/${id}/try-${tries.length}/${what}.json` : `round-${round}/acceptance.json`;
      expect(files.get(path)?.verdicts.length, `${path}, for ${criteria ?? name}`).toBeGreaterThan(0);
    }
  }
}
