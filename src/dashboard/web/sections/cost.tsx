import type { VNode } from 'preact';
import { counted } from '../../../common/text/cut.js';
import type { Dashboard } from '../../types.js';
import { calendar, dollars, longDate } from '../format.js';
import { dailyBars, Figure, valueAxis } from '../parts/figure.js';
import { Empty, Section, Table } from '../parts/layout.js';
import { Command } from '../parts/text.js';
import { colour } from '../theme.js';

export function Cost({ data: { cost, now } }: { data: Dashboard }): VNode {
  const spent = new Map(cost.days.map((spend) => [spend.day, spend]));
  const days = calendar([...spent.keys()], now).map((day) => {
    const { costUsd = 0, calls = 0 } = spent.get(day) ?? {};
    return { day, value: costUsd, notes: [`${dollars(costUsd)}, ${counted(calls, 'call')}`] };
  });
  const kilobytes = (bytes: number): string => `${Math.round(bytes / 1000)} KB`;
  const about = `At API prices, which a subscription does not charge. A night stops at ${dollars(cost.limitUsd)}; what you run by hand comes on top.`;
  return (
    <Section id="cost" title="Cost per night" about={spent.size > 0 && about}>
      {spent.size === 0 ? (
        <Empty>
          No model has been called, so nothing has been spent. <Command verb="--now --dry-run" /> shows what a night
          would send.
        </Empty>
      ) : (
        <div class="columns reverse">
          <Figure
            label="Cost per night"
            chart={() => dailyBars(days, colour('info'), { ...valueAxis(dollars, 2), suggestedMax: 0.05 })}
            head={['Night', 'Cost', 'Calls', 'Sent']}
            rows={cost.days.map(({ day, costUsd, calls, bytes }) => [
              longDate(day),
              dollars(costUsd),
              calls,
              kilobytes(bytes),
            ])}
          />
          {cost.month.length > 0 && (
            <Table
              head={['In 30 days', 'Cost', 'Calls']}
              rows={cost.month.map(({ purpose, costUsd, calls }) => [purpose, dollars(costUsd), calls])}
            />
          )}
        </div>
      )}
    </Section>
  );
}
