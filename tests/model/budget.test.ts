import { describe, expect, it } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../src/common/time.js';
import { Budget } from '../../src/model/budget.js';
import { spendByDay, spendByPurpose, totalSpend } from '../../src/store/spend.js';
import { sandbox } from '../support/sandbox.js';

const START = new Date(2026, 2, 1, 3).getTime();

/** Each budget comes with a new connection, as after a restart. */
function withLimits(limits) {
  const box = sandbox();
  box.configure({ limits });
  return { box, budgetAt: async (later, options) => new Budget(await box.context({ asOf: START + later }), options) };
}

describe('the budget', () => {
  it('counts a call that never finished, across a restart, until the next night', async () => {
    const { budgetAt } = withLimits({ calls: 1 });
    (await budgetAt(0)).reserve('draft', 1000);
    const restarted = await budgetAt(HOUR_MS);
    expect(restarted.remaining()).toEqual({ calls: 0, bytes: 199_000 });
    expect(() => restarted.reserve('draft', 1)).toThrow("The night's limit of 1 model call (limits.calls) is reached");
    expect((await budgetAt(-HOUR_MS)).remaining().calls).toBe(0);
    expect((await budgetAt(23 * HOUR_MS)).remaining()).toEqual({ calls: 1, bytes: 200_000 });
  });

  it('refuses a request that does not fit, and still takes a smaller one', async () => {
    const budget = await withLimits({ kilobytes: 10 }).budgetAt(0);
    budget.reserve('draft', 6000);
    expect(() => budget.reserve('draft', 4001)).toThrow('limits.kilobytes');
    budget.reserve('draft', 4000);
    expect(budget.spent().calls).toBe(2);
  });

  it('lets dollars overshoot by one call only', async () => {
    const budget = await withLimits({ dollars: 1 }).budgetAt(0);
    budget.reserve('draft', 1).complete({ costUsd: 0.75, tokens: 1 });
    budget.reserve('review', 1).complete({ costUsd: 0.75, tokens: 1 });
    expect(budget.remaining().calls).toBe(0);
    expect(() => budget.reserve('draft', 1)).toThrow('limits.dollars');
    expect(budget.spent()).toEqual({ calls: 2, costUsd: 1.5 });
  });

  it('holds tokens to a weekly limit', async () => {
    const { budgetAt } = withLimits({ weeklyTokens: 5000 });
    (await budgetAt(0)).reserve('draft', 1).complete({ costUsd: 0, tokens: 4500 });
    const later = await budgetAt(6 * DAY_MS);
    expect(() => later.reserve('draft', 3000)).toThrow('limits.weeklyTokens');
    (await budgetAt(7 * DAY_MS)).reserve('draft', 3000);
  });

  it('gives back a call that was turned away', async () => {
    const budget = await withLimits({ calls: 1 }).budgetAt(0);
    budget.reserve('draft', 1000).cancel();
    expect(budget.remaining()).toEqual({ calls: 1, bytes: 200_000 });
  });

  it("limits a run by hand on its own, and leaves the night's allowance alone", async () => {
    const { budgetAt } = withLimits({ calls: 1 });
    const byHand = await budgetAt(0, { byHand: true, limits: { calls: 2 } });
    byHand.reserve('bench', 1);
    byHand.reserve('bench', 1);
    expect(() => byHand.reserve('bench', 1)).toThrow("This run's limit of 2 model calls");
    expect((await budgetAt(0)).remaining().calls).toBe(1);
    expect((await budgetAt(0, { byHand: true })).remaining().calls).toBe(1);
  });

  it('adds up what was spent, by day and by purpose', async () => {
    const { box, budgetAt } = withLimits({});
    (await budgetAt(0)).reserve('draft', 10).complete({ costUsd: 0.25, tokens: 100 });
    (await budgetAt(DAY_MS)).reserve('draft', 10).complete({ costUsd: 0.25, tokens: 100 });
    (await budgetAt(DAY_MS, { byHand: true })).reserve('bench', 10).complete({ costUsd: 1, tokens: 50 });
    const { db } = await box.context();
    expect(totalSpend(db, START + 1)).toEqual({ calls: 2, bytes: 20, tokens: 150, costUsd: 1.25 });
    expect(spendByDay(db, 0)).toMatchObject([
      { day: '2026-03-01', costUsd: 0.25 },
      { day: '2026-03-02', costUsd: 1.25 },
    ]);
    expect(spendByPurpose(db, 0)).toMatchObject([
      { purpose: 'bench', calls: 1 },
      { purpose: 'draft', calls: 2 },
    ]);
  });
});
