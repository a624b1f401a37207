import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { compareText, groupBy, sum, unique } from '../../../common/collections.js';
import { counted } from '../../../common/text/cut.js';
import { DAY_MS, isoDate } from '../../../common/time.js';
import type { Comparison, Trend } from '../../../evaluate/outcomes/comparison.js';
import { NOT_CAUSE, TRENDS } from '../../../evaluate/outcomes/wording.js';
import type { Dashboard, RepeatsDay, SkillView } from '../../types.js';
import { longDate } from '../format.js';
import { Figure } from '../parts/figure.js';
import { Badge, Empty, Section, type Tone } from '../parts/layout.js';
import { type Mark, type Period, repeatsChart } from './repeats-chart.js';

const TONES: Record<Trend, Tone> = { 'too-early': 'plain', fewer: 'good', unclear: 'plain', more: 'bad' };
const MAX_DAYS_SHOWN_SINGLY = 28;

export function Repeats({ data: { repeats, skills, now } }: { data: Dashboard }): VNode {
  const projects = unique(repeats.days.map(({ project }) => project)).sort(compareText);
  const [chosen, choose] = useState(-1);
  const project = projects[chosen];
  const periods = periodsOf(
    repeats.days.filter((day) => (project ?? day.project) === day.project),
    now,
  );
  const marks = marksOf(
    skills.filter((skill) => !project || (skill.project ?? project) === project),
    now,
  );
  const total = project === undefined ? repeats.total : undefined;
  const controls = projects.length > 1 && (
    <select aria-label="Project" onChange={({ currentTarget }) => choose(currentTarget.selectedIndex - 1)}>
      {['All projects', ...projects].map((name) => (
        <option key={name}>{name || 'No project'}</option>
      ))}
    </select>
  );
  return (
    <Section
      id="repeats"
      title="Repeats per conversation"
      about="A repeat is a failure or a correction that three earlier conversations had already met. Lower is better."
      controls={controls}
    >
      {periods.length === 0 ? (
        <Empty>
          No conversation has been found yet. Work with your agent as usual and reload, or see why with{' '}
          <code>harvest doctor</code>. Logs that are kept elsewhere are read with <code>--logs PATH</code>.
        </Empty>
      ) : (
        <>
          {total?.trend === 'fewer' || total?.trend === 'more' ? (
            <Headline total={total} />
          ) : (
            <Average periods={periods} total={total} />
          )}
          <Figure
            label="Repeats per conversation over time, with each skill's publication marked"
            isTall
            chart={() => repeatsChart(periods, marks)}
            head={['When', 'Conversations', 'Repeats', 'Per conversation', 'Published']}
            rows={rowsOf(periods, marks)}
          />
        </>
      )}
    </Section>
  );
}

export function TrendBadge({ trend }: { trend: Trend }): VNode {
  return <Badge tone={TONES[trend]}>{TRENDS[trend]}</Badge>;
}

function Headline({ total: { before, after, trend } }: { total: Comparison }): VNode {
  return (
    <div class="headline">
      <p class="big">
        {before.perConversation.toFixed(2)} <span class="muted">→</span>{' '}
        <span class={TONES[trend]}>{after.perConversation.toFixed(2)}</span>
      </p>
      <p>
        What the skills warn of, per conversation, before and after publishing <TrendBadge trend={trend} />
        <small class="muted">
          {before.hits} in {counted(before.conversations, 'conversation')} before, {after.hits} in {after.conversations}{' '}
          after. {NOT_CAUSE}
        </small>
      </p>
    </div>
  );
}

/** Without a clear trend, a before and after would show only chance, or a move from one project to another. */
function Average({ periods, total }: { periods: Period[]; total?: Comparison }): VNode {
  const repeats = sum(periods.map((period) => period.repeats));
  const conversations = sum(periods.map((period) => period.conversations));
  return (
    <div class="headline">
      <p class="big">{(repeats / conversations).toFixed(2)}</p>
      <p>
        {counted(repeats, 'repeat')} in {counted(conversations, 'conversation')}
        {total && (
          <small class="muted">
            What the skills warn of, each in its own project, since publishing: <TrendBadge trend={total.trend} />
          </small>
        )}
      </p>
    </div>
  );
}

/** By week from Monday, or by day while the history is short. */
function periodsOf(days: RepeatsDay[], now: number): Period[] {
  const times = days.map(({ day }) => Date.parse(day)).sort((a, b) => a - b);
  const isWeekly = (times.at(-1) ?? 0) - (times[0] ?? 0) > MAX_DAYS_SHOWN_SINGLY * DAY_MS;
  const startOf = ({ day }: RepeatsDay): number =>
    Date.parse(day) - (isWeekly ? ((new Date(day).getUTCDay() + 6) % 7) * DAY_MS : 0);
  return [...groupBy(days, startOf)]
    .sort(([a], [b]) => a - b)
    .map(([from, own]) => ({
      from,
      until: Math.max(from + DAY_MS, Math.min(from + (isWeekly ? 7 : 1) * DAY_MS, now)),
      name: `${isWeekly ? 'Week of ' : ''}${longDate(from)}`,
      conversations: sum(own.map(({ conversations }) => conversations)),
      repeats: sum(own.map(({ repeats }) => repeats)),
    }));
}

function marksOf(skills: SkillView[], now: number): Mark[] {
  const published = skills.flatMap(({ name, publishedAt: at = Infinity }) => (at <= now ? { name, at } : []));
  return [...groupBy(published, ({ at }) => isoDate(at)).values()]
    .map((own) => ({ at: own[0]?.at ?? 0, names: own.map(({ name }) => name) }))
    .sort((a, b) => a.at - b.at);
}

function rowsOf(periods: Period[], marks: Mark[]): (string | number)[][] {
  const rows = [
    ...periods.map(({ from, name, conversations, repeats }) => ({
      at: from,
      cells: [name, conversations, repeats, (repeats / conversations).toFixed(2), ''],
    })),
    ...marks.map(({ at, names }) => ({ at, cells: [longDate(at), '', '', '', names.join(', ')] })),
  ];
  return rows.sort((a, b) => a.at - b.at).map(({ cells }) => cells);
}
