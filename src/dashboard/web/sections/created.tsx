import type { VNode } from 'preact';
import { groupBy } from '../../../common/collections.js';
import { isoDate } from '../../../common/time.js';
import type { Dashboard } from '../../types.js';
import { calendar, firstNames, longDate } from '../format.js';
import { dailyBars, Figure, valueAxis } from '../parts/figure.js';
import { Empty, Section } from '../parts/layout.js';
import { colour } from '../theme.js';

export function Created({ data: { skills, now } }: { data: Dashboard }): VNode {
  const made = skills.filter(({ createdAt = Infinity }) => createdAt <= now);
  const byDay = groupBy(made, ({ createdAt = 0 }) => isoDate(createdAt));
  const namesOn = (day: string): string[] => (byDay.get(day) ?? []).map(({ name }) => name);
  const days = calendar([...byDay.keys()], now).map((day) => ({
    day,
    value: namesOn(day).length,
    notes: firstNames(namesOn(day)),
  }));
  return (
    <Section id="created" title="Skills created per day">
      {made.length === 0 ? (
        <Empty>None has been written yet. Expect a few on the first night, and then one now and again.</Empty>
      ) : (
        <Figure
          label="Skills created per day"
          chart={() => dailyBars(days, colour('good'), valueAxis(String, 0))}
          head={['Day', 'Created', 'Skills']}
          rows={[...byDay.keys()].sort().map((day) => [longDate(day), namesOn(day).length, namesOn(day).join(', ')])}
        />
      )}
    </Section>
  );
}
