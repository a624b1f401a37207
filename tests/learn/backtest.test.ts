import { describe, expect, it } from 'vitest';
import { backtest } from '../../src/learn/backtest.js';
import { historyOf } from '../../src/learn/history.js';
import { withEvidence } from '../../src/learn/update.js';
import { lesson } from '../support/lesson.js';

const ERROR = 'no display found';
const run = (command, outcome = 'ok') => ({
  kind: 'command',
  command,
  outcome,
  output: outcome === 'failed' ? ERROR : undefined,
});
const fail = (command) => run(command, 'failed');
const edit = (path) => ({ kind: 'edit', path, outcome: 'ok' });
const times = (count, ...steps) => Array(count).fill(steps);

/** Each conversation is a list of steps. */
function tested(fields, ...conversations) {
  const episodes = conversations.map((steps, at) => ({
    ...{ id: `e${at}`, conversation: `c${at}`, project: 'shop', at: 100 * at, request: 'work' },
    steps: steps.map((step, index) => ({ ...step, id: `s${at}.${index}`, at: 100 * at + index + 1 })),
  }));
  const history = historyOf('shop', episodes);
  return backtest(history, withEvidence(history, [], lesson({ errors: [ERROR], ...fields })));
}

const onCall = (...patterns) => ({ trigger: { kind: 'command', patterns } });
const quiet = times(60, run('make lint'));

describe('a command trigger', () => {
  it('stops only after three conversations, with nine in ten calls failed', () => {
    expect(tested(onCall('make e2e'), ...times(2, fail('make e2e'), fail('make e2e'))).stops).toBe(false);
    expect(tested(onCall('make e2e'), ...times(9, fail('make e2e')), [run('make e2e')])).toMatchObject({
      stops: true,
      calls: 10,
      failed: 9,
    });
    expect(tested(onCall('make e2e'), ...times(8, fail('make e2e')), [run('make e2e')]).stops).toBe(false);
  });

  it('counts no call that was stopped or refused', () => {
    expect(
      tested(onCall('make e2e'), ...times(3, fail('make e2e')), ...times(9, run('make e2e', 'denied'))).stops,
    ).toBe(true);
  });

  it('keeps only the patterns that the history bears out', () => {
    const { trigger, stops } = tested(
      onCall('make e2e', 'make lint', 'make never'),
      ...times(3, fail('make e2e')),
      ...quiet,
    );
    expect([trigger.patterns, stops]).toEqual([['make e2e'], true]);
  });

  it('never stops the command that its own advice gives', () => {
    expect(
      tested({ ...onCall('make e2e'), commands: ['make e2e HEADLESS=1'] }, ...times(3, fail('make e2e'))).stops,
    ).toBe(false);
  });

  it('gives way to the start for a common failure that it cannot foresee, and to the error for a rare one', () => {
    const sometimes = times(3, fail('make lint'));
    expect(tested(onCall('make lint'), ...sometimes, ...quiet.slice(0, 10)).trigger.kind).toBe('start');
    expect(tested(onCall('make lint'), ...sometimes, ...quiet).trigger.kind).toBe('output');
  });
});

describe('an edit trigger', () => {
  const editing = { trigger: { kind: 'edit', globs: ['ui/**'] } };
  const cited = times(3, edit('ui/a.ts'), fail('make e2e'));

  it('earns its place by coming before the failure, and not too often without it', () => {
    expect(tested(editing, ...cited, ...quiet)).toMatchObject({ trigger: { kind: 'edit' }, firedIn: 3, citedFired: 3 });
    expect(tested(editing, ...cited, ...times(60, edit('ui/b.ts'))).trigger.kind).toBe('output');
    expect(tested(editing, ...times(3, fail('make e2e'), edit('ui/a.ts')), ...quiet).trigger.kind).toBe('output');
  });
});
