import { describe, expect, it } from 'vitest';
import { failed, planOf, simulate } from './world.js';

const step = (id, more = {}) => ({ id, command: id, ...more });
const verdict = (pass, quote, findings = '') => ({ judgement: { pass, findings, evidence: [{ quote, shows: 'it' }] } });
const last = (world, name) => world.calls.findLast((call) => call.name === name);

describe('modes', () => {
  it('runs sequential phases in order, and hands on the output that is needed', async () => {
    const world = await simulate(planOf({ phases: [step('a'), step('b'), step('c', { needs: ['a'] })] }));
    expect(world.names).toEqual(['a', 'b', 'c', 'accept']);
    expect(world.busiest).toBe(1);
    expect(last(world, 'c').data.inputs).toEqual([{ from: 'a', text: 'a 1\n' }]);
    expect(last(world, 'accept').data.inputs).toEqual([{ from: 'c', text: 'c 1\n' }]);
  });

  it('runs parallel phases up to the limit at once', async () => {
    const world = await simulate(
      planOf({ mode: 'parallel', max_parallel: 2, phases: [...'abcde'].map((id) => step(id)) }),
    );
    expect(world.calls.map(({ at }) => at)).toEqual([0, 0, 10, 10, 20, 30]);
  });

  it('starts a mixed phase as soon as those it waits for have finished', async () => {
    const phases = [step('slow'), step('quick'), step('next', { after: ['quick'] })];
    const world = await simulate(planOf({ mode: 'mixed', phases }), (name) => ({ ms: name === 'slow' ? 100 : 10 }));
    expect(last(world, 'next').at).toBe(10);
  });
});

describe('failure', () => {
  const failing = (more, options) =>
    simulate(
      planOf({ phases: [step('a'), step('b', more), step('c')] }),
      (name) => (name === 'b' ? failed() : {}),
      options,
    );

  it.each([
    [{}, 'abort', 'a b'],
    [{ on_failure: 'retry' }, 'abort', 'a b b b'],
    [{ on_failure: 'skip', retry: 1 }, 'goal', 'a b b c accept'],
    [{ on_failure: 'pause' }, 'pause', 'a b'],
  ])('follows %o', async (more, reason, calls) => {
    const world = await failing(more);
    expect([world.stop.by, world.names.join(' '), world.state.round]).toEqual([reason, calls, 1]);
  });

  it('tells a retry why the last try failed', async () => {
    expect(last(await failing({ retry: 1 }), 'b').data).toMatchObject({
      attempt: 2,
      findings: 'The last try failed:\nbroken',
    });
  });

  it('goes on from a pause with the phase that failed', async () => {
    const { state } = await failing({ on_failure: 'pause' });
    const world = await simulate(planOf({ phases: [step('a'), step('b'), step('c')] }), undefined, { saved: state });
    expect(world.names).toEqual(['b', 'c', 'accept']);
  });

  it('resumes at the gate when only the gate was interrupted', async () => {
    const plan = planOf({ phases: [step('a', { gate: { command: 'gate' } })] });
    const { state, stop } = await simulate(plan, undefined, { interruptAt: 15 });
    expect(stop.by).toBe('interrupt');
    expect((await simulate(plan, undefined, { saved: state })).names).toEqual(['gate', 'accept']);
  });

  it('pauses when the model is out of reach, and spends no retry on it', async () => {
    const plan = planOf({ phases: [{ id: 'a', prompt: 'Work.', retry: 3 }] });
    const world = await simulate(plan, () => ({ status: 'blocked', detail: 'Log in.' }));
    expect([world.stop, world.names]).toEqual([{ by: 'pause', why: 'Log in.' }, ['a']]);
  });
});

describe('going back', () => {
  const looping = (loop, goal) =>
    planOf({
      phases: [step('setup'), step('write'), step('check', { needs: ['write'] }), step('ship')],
      loops: [{ from: 'check', back_to: 'write', max_iterations: 3, ...loop }],
      goal,
    });
  const passesInRound = (round) => (name, call) =>
    name === 'check' && call.round < round ? failed(`fault ${call.round}`) : {};

  it('repeats only from back_to, with the latest findings and its own last output', async () => {
    const world = await simulate(looping(), passesInRound(3));
    expect(world.names.join(' ')).toBe('setup write check write check write check ship accept');
    expect(last(world, 'write').data).toMatchObject({
      findings: 'From check, in round 2:\nfault 2',
      previous: 'write 2\n',
    });
    expect(last(world, 'check').data.inputs[0].text).toBe('write 3\n');
  });

  it('accumulates outputs and findings', async () => {
    const world = await simulate(looping({ data: 'accumulate' }), passesInRound(3));
    expect(last(world, 'write').data.findings).toMatch(/fault 1.*fault 2/s);
    expect(last(world, 'check').data.inputs[0].text).toBe('write 1\nwrite 2\nwrite 3\n');
  });

  it('pauses on `ask` with nobody to ask, and takes the answer on resuming', async () => {
    const plan = looping({ data: 'ask' });
    const paused = await simulate(plan, passesInRound(2));
    expect([paused.stop.by, paused.state.round]).toEqual(['pause', 1]);
    const world = await simulate(plan, passesInRound(2), { saved: paused.state, data: 'accumulate' });
    expect(world.names).toEqual(['write', 'check', 'ship', 'accept']);
    expect(last(world, 'check').data.inputs[0].text).toBe('write 1\nwrite 2\n');
  });

  it.each([
    ['the loop', {}, {}, 3],
    ['the goal', { max_iterations: 9 }, { max_iterations: 2 }, 2],
  ])('stops at the limit of %s', async (_, loop, goal, rounds) => {
    const world = await simulate(looping(loop, goal), passesInRound(99));
    expect([world.stop.by, world.state.round]).toEqual(['max_iterations', rounds]);
    expect(world.names).not.toContain('ship');
  });

  it('does not count the wait for an answer against the time limit', async () => {
    const world = await simulate(looping({ data: 'ask' }), passesInRound(2), { data: 'overwrite', thinkMs: 1e9 });
    expect([world.stop.by, world.state.elapsedMs]).toEqual(['goal', 70]);
  });

  it('repeats a fixed number of times, and goes on', async () => {
    const world = await simulate(looping({ trigger: 'always' }));
    expect([world.stop.by, world.state.round]).toEqual(['goal', 3]);
  });

  it('leaves a loop when its break passes', async () => {
    const plan = looping({ trigger: 'always', break: { command: 'enough' } });
    const world = await simulate(plan, (name, { round }) => (name === 'enough' && round < 2 ? failed('more') : {}));
    expect([world.stop.by, world.state.round]).toEqual(['goal', 2]);
    expect(last(world, 'write').data.findings).toContain('more');
  });

  it('does not let a break excuse a failed phase', async () => {
    expect((await simulate(looping({ break: { command: 'enough' } }), passesInRound(99))).stop.by).toBe('abort');
  });

  it('goes back while a trigger command succeeds', async () => {
    const world = await simulate(looping({ trigger: { command: 'again' } }), (name, { round }) =>
      name === 'again' && round > 1 ? failed() : {},
    );
    expect([world.stop.by, world.state.round]).toEqual(['goal', 2]);
  });

  it("goes back to the goal's phase when acceptance fails", async () => {
    const world = await simulate(looping({}, { back_to: 'ship' }), (name, { round }) =>
      name === 'accept' && round < 2 ? failed('late') : {},
    );
    expect(world.names.join(' ')).toBe('setup write check ship accept ship accept');
    expect(last(world, 'ship').data.findings).toContain('late');
  });

  it('makes one round of two loops that go back together', async () => {
    const plan = planOf({
      mode: 'mixed',
      phases: [step('fix'), step('lint', { after: ['fix'] }), step('test', { after: ['fix'] })],
      loops: ['lint', 'test'].map((from) => ({ from, back_to: 'fix', max_iterations: 2 })),
    });
    const world = await simulate(plan, (name, { round }) =>
      name !== 'fix' && round === 1 ? failed(`${name} fault`) : {},
    );
    expect([world.stop.by, world.state.round]).toEqual(['goal', 2]);
    expect(last(world, 'fix').data.findings).toMatch(/lint fault.*test fault/s);
  });
});

describe('reasons that hold at once', () => {
  // Acceptance gives its result although the interrupt, and a time limit of one second, came while it ran.
  const finish = async (accept, rounds, timeout) => {
    const plan = planOf({ phases: [step('a')], goal: { max_iterations: rounds }, limits: { timeout } });
    const world = await simulate(
      plan,
      (name, call) => {
        if (name !== 'accept') return {};
        call.signal.addEventListener = () => {};
        return { ...accept, ms: 2000 };
      },
      { interruptAt: 500 },
    );
    return world.stop.by;
  };

  it('reports the goal, then max_iterations, then timeout, then interrupt', async () => {
    expect(await finish({}, 1, 1)).toBe('goal');
    expect(await finish(failed(), 1, 1)).toBe('max_iterations');
    expect(await finish(failed(), 2, 1)).toBe('timeout');
    expect(await finish(failed(), 2, 60)).toBe('interrupt');
  });
});

describe('judges', () => {
  const judged = (...answers) =>
    simulate(planOf({ phases: [step('a', { gate: { criteria: 'good', judges: answers.length } })] }), (name) =>
      name === 'good' ? answers.shift() : { output: 'The cat\n  sat down.' },
    );

  it.each([
    ['a pass with a real quote', [verdict(true, 'cat sat')], 'goal'],
    ['two passes', [verdict(true, 'cat'), verdict(true, 'sat')], 'goal'],
    ['one pass of two', [verdict(true, 'cat'), verdict(false, 'sat')], 'abort'],
    ['an invented quote', [verdict(true, 'dog')], 'abort'],
    ['a blank quote', [verdict(true, ' ')], 'abort'],
    ['no evidence', [{ judgement: { pass: true, findings: '', evidence: [] } }], 'abort'],
    ['a judge that breaks', [failed()], 'abort'],
  ])('weighs %s', async (_, answers, reason) => {
    expect((await judged(...answers)).stop.by).toBe(reason);
  });
});

describe('dollars', () => {
  it('makes no call once the limit is spent, also after resuming', async () => {
    const plan = planOf({ phases: [...'abc'].map((id) => ({ id, prompt: 'Work.' })), limits: { dollars: 1 } });
    const first = await simulate(plan, () => ({ costUsd: 0.75 }), { interruptAt: 15 });
    const world = await simulate(plan, () => ({ costUsd: 0.25 }), { saved: first.state });
    expect([world.stop.by, world.calls.map(({ name, dollars }) => [name, dollars])]).toEqual(['budget', [['b', 0.25]]]);
  });

  it('shares what is left between calls that run together', async () => {
    const plan = planOf({
      mode: 'parallel',
      phases: [...'abc'].map((id) => ({ id, prompt: 'Work.' })),
      limits: { dollars: 3 },
    });
    expect((await simulate(plan)).calls.slice(0, 3).map(({ dollars }) => dollars)).toEqual([1, 1, 1]);
  });
});
