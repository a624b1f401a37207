import type { VNode } from 'preact';
import { groupBy } from '../../../common/collections.js';
import { counted } from '../../../common/text/cut.js';
import { isoDate } from '../../../common/time.js';
import type { Trend } from '../../../evaluate/outcomes/comparison.js';
import { describeTrend, describeWeek, LESSON_STATES } from '../../../evaluate/outcomes/wording.js';
import type { Mistake, Period } from '../../../evaluate/repeats.js';
import type { Dashboard, LessonView, SkillView } from '../../types.js';
import { longDate, periodName } from '../format.js';
import { Figure } from '../parts/figure.js';
import { Badge, Empty, Section, type Tone, useFirst } from '../parts/layout.js';
import { useProject } from '../parts/project.js';
import { Command, Prose } from '../parts/text.js';
import { type PublicationMark, repeatsChart } from './repeats-chart.js';

const HEADLINES: Partial<Record<Trend, [string, Tone]>> = {
  more: ['Repeats are up', 'bad'],
  fewer: ['Repeats are down', 'good'],
};
const LESSON_TONES: Record<Mistake['lesson'], Tone> = {
  published: 'plain',
  waiting: 'info',
  withdrawn: 'warn',
  none: 'warn',
};

export function Repeats({ data }: { data: Dashboard }): VNode {
  const { project, isChosen } = useProject(data);
  const { total, week, mistakes, periods } =
    data.repeats.projects.find((one) => one.project === project) ?? data.repeats;
  const [shown, more] = useFirst(mistakes, 5);
  const marks = marksOf(data.skills.filter(isChosen), data.lessons.filter(isChosen), data.now);
  const [headline, tone] = HEADLINES[total.trend] ?? [];
  const back = mistakes.length === 1 ? '1 mistake keeps' : `${mistakes.length || 'No'} mistakes keep`;
  return (
    <Section
      id="repeats"
      title="Repeats"
      about="A repeat is a failure or a correction that three earlier conversations had already met."
    >
      {periods.length === 0 ? (
        <NoConversations skipped={data.skipped} />
      ) : (
        <>
          <div class="headline">
            <p class="big">{back} coming back</p>
            {headline && <Badge tone={tone}>{headline}</Badge>}
          </div>
          <p>{describeWeek(week)}.</p>
          <p class="muted">{describeTrend(total)}.</p>
          <ul class="rows">
            {shown.map(({ id, title, project: where, repeats, lastAt, lesson }) => (
              <li key={id} class="gauged">
                <span>
                  <Prose text={title} />
                  <small class="muted block">
                    {`${where ?? 'every project'} · in ${repeats} of the latest ${counted(total.after.conversations, 'conversation')} · last on ${longDate(lastAt)}`}
                  </small>
                </span>
                <Badge tone={LESSON_TONES[lesson]}>{LESSON_STATES[lesson]}</Badge>
              </li>
            ))}
          </ul>
          {more}
          <h3>Repeats per conversation</h3>
          <Figure
            label="Repeats per conversation over time, with each publication marked"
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

function NoConversations({ skipped }: Pick<Dashboard, 'skipped'>): VNode {
  return skipped.length > 0 ? (
    <Empty>
      Conversations were found, but none has been read: {skipped.join('; ')}. <Command verb="init" /> chooses the
      projects.
    </Empty>
  ) : (
    <Empty>
      No conversation has been found yet. Work with your agent as usual and reload, or see why with{' '}
      <Command verb="doctor" />. Logs that are kept elsewhere are read with <code>--logs PATH</code>.
    </Empty>
  );
}

/** A lesson that was added later marks its skill again. */
function marksOf(skills: SkillView[], lessons: LessonView[], now: number): PublicationMark[] {
  const published = [
    ...skills.map(({ name, publishedAt }) => ({ name, at: publishedAt ?? Infinity })),
    ...lessons.map(({ skill, record }) => ({ name: skill, at: record.publishedAt ?? Infinity })),
  ].filter(({ at }) => at <= now);
  return [...groupBy(published, ({ at }) => isoDate(at)).values()]
    .map((own) => ({ at: own[0]?.at ?? 0, names: [...new Set(own.map(({ name }) => name))] }))
    .sort((a, b) => a.at - b.at);
}

function rowsOf(periods: Period[], marks: PublicationMark[]): (string | number)[][] {
  const rows = [
    ...periods.map((period) => {
      const { from, conversations, repeats } = period;
      return {
        at: from,
        cells: [periodName(period), conversations, repeats, (repeats / conversations).toFixed(2), ''],
      };
    }),
    ...marks.map(({ at, names }) => ({ at, cells: [longDate(at), '', '', '', names.join(', ')] })),
  ];
  return rows.sort((a, b) => a.at - b.at).map(({ cells }) => cells);
}
