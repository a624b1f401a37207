import type { ChartConfiguration, ChartDataset } from 'chart.js';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { DAY_MS } from '../../../common/time.js';
import type { RunScores } from '../../../evaluate/bench/history.js';
import type { BenchView } from '../../types.js';
import { longDate, passed, percent } from '../format.js';
import { Figure, timeAxis, valueAxis } from '../parts/figure.js';
import { Badge, Empty, Meter, Section, Table, useFirst } from '../parts/layout.js';
import { SkillLink } from '../parts/skill-link.js';
import { Command, Prose } from '../parts/text.js';
import { colour } from '../theme.js';

type Runs = BenchView['series'][number]['runs'];

const SPLITS = ['development', 'validation'] as const;

export function Bench({ bench }: { bench: BenchView }): VNode {
  const [chosen, choose] = useState(0);
  const series = bench.series[chosen];
  const latest = series?.runs.at(-1);
  if (!series || !latest) {
    return (
      <Section id="benchmark" title="Benchmark">
        <Empty>
          Nothing has been scored yet. Each new skill gets cases from the prompts it came from, and{' '}
          <Command verb="bench --offline" /> runs them at no cost.
        </Empty>
      </Section>
    );
  }
  const controls = bench.series.length > 1 && (
    <select aria-label="Runs to chart" onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}>
      {bench.series.map(({ label }) => (
        <option key={label}>{label}</option>
      ))}
    </select>
  );
  const about = `Cases passed (${series.label}). Whatever writes a skill never sees the validation cases.`;
  return (
    <Section id="benchmark" title="Benchmark" about={about} controls={controls}>
      <Scoreboard runs={series.runs} />
      {series.runs.length > 1 && (
        <Figure
          label="Benchmark scores over time"
          isTall
          chart={() => scoresChart(series.runs)}
          head={['Run', 'Development', 'Validation', 'Fixed', 'Regressed']}
          rows={series.runs.map(({ at, development, validation, fixed, regressions }) => [
            longDate(at),
            passed(development),
            passed(validation),
            fixed.join(', '),
            regressions.join(', '),
          ])}
        />
      )}
      <h3>
        Each skill <small class="muted">{`in the run of ${longDate(latest.at)} (${series.label})`}</small>
      </h3>
      <BySkill skills={series.skills} />
      <Failing failing={series.failing} />
    </Section>
  );
}

function Scoreboard({ runs }: { runs: Runs }): VNode {
  const last = runs.at(-1) as Runs[number];
  return (
    <div class="headline">
      {SPLITS.map((split) => (
        <p key={split}>
          <strong class="score">{percent(last[split].rate)}</strong> {split}{' '}
          <span class="muted">({last[split].rate === null ? 'no case decided' : passed(last[split])})</span>
        </p>
      ))}
      <p class="muted">
        {runs.length > 1 ? (
          <>
            Since the run before: <Change scores={last} />
          </>
        ) : (
          'This is the first run.'
        )}
      </p>
    </div>
  );
}

function scoresChart(runs: Runs): ChartConfiguration<'line'> {
  const datasets = SPLITS.map((split): ChartDataset<'line'> => {
    const ink = colour(split === 'development' ? 'good' : 'info');
    return {
      label: split,
      data: runs.map((run) => ({ x: run.at, y: run[split].rate })),
      borderColor: ink,
      backgroundColor: ink,
      borderWidth: 2,
      borderDash: split === 'validation' ? [5, 4] : [],
      pointStyle: split === 'validation' ? 'rectRot' : 'circle',
      pointRadius: split === 'validation' ? 5 : 3,
      order: SPLITS.indexOf(split),
      spanGaps: true,
      clip: false,
    };
  });
  const runAt = (index: number): Runs[number] => runs[index] as Runs[number];
  return {
    type: 'line',
    data: { datasets },
    options: {
      layout: { padding: { top: 8 } },
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: timeAxis(runAt(0).at - DAY_MS, runAt(runs.length - 1).at + DAY_MS),
        y: { ...valueAxis(percent), max: 1 },
      },
      plugins: {
        legend: { display: true, position: 'bottom', labels: { usePointStyle: true, boxHeight: 7 } },
        tooltip: {
          callbacks: {
            title: ([item]) => longDate(runAt(item?.dataIndex ?? 0).at),
            label({ datasetIndex, dataIndex }): string {
              const split = SPLITS[datasetIndex] ?? 'development';
              return `${split}: ${passed(runAt(dataIndex)[split])}`;
            },
          },
        },
      },
    },
  };
}

function Change({ scores: { fixed, regressions, overall, before } }: { scores: RunScores }): VNode {
  const [was, is] = [before?.rate ?? null, overall.rate];
  const isSame = was === is && fixed.length + regressions.length === 0;
  return (
    <span class="badges">
      {was !== null && is !== null && was !== is && (
        <Badge tone={is < was ? 'bad' : 'good'}>{`${is < was ? 'down' : 'up'} from ${percent(was)}`}</Badge>
      )}
      {regressions.length > 0 && <Badge tone="bad">{regressions.length} regressed</Badge>}
      {fixed.length > 0 && <Badge tone="good">{fixed.length} fixed</Badge>}
      {(isSame || was === null || is === null) && (
        <span class="muted">{isSame ? 'no change' : 'nothing to compare'}</span>
      )}
    </span>
  );
}

function BySkill({ skills }: Pick<BenchView, 'skills'>): VNode {
  const changes = ({ fixed, regressions }: RunScores): number => 2 * regressions.length + fixed.length;
  const worstFirst = skills.toSorted(
    (a, b) => changes(b) - changes(a) || (a.overall.rate ?? 2) - (b.overall.rate ?? 2),
  );
  const [shown, more] = useFirst(worstFirst, 8);
  return (
    <>
      <Table
        head={['Skill', 'Score', 'Change', 'Development', 'Validation', 'Skipped']}
        rows={shown.map(({ skill, ...scores }) => [
          <SkillLink key={skill} to={skill} />,
          <span key={skill} class="nowrap">
            <Meter share={scores.overall.rate ?? 0} tone={scores.overall.fail > 0 ? 'warn' : 'good'} />{' '}
            {percent(scores.overall.rate)}
          </span>,
          <Change key={skill} scores={scores} />,
          passed(scores.development),
          passed(scores.validation),
          scores.overall.skipped || '–',
        ])}
      />
      {more}
    </>
  );
}

function Failing({ failing }: Pick<BenchView, 'failing'>): VNode {
  const newestFirst = failing.toSorted((a, b) => Number(b.previous === 'pass') - Number(a.previous === 'pass'));
  const [shown, more] = useFirst(newestFirst, 5);
  return (
    <>
      <h3>Failing cases</h3>
      {failing.length === 0 && <p class="muted">No case failed in that run.</p>}
      <ul class="rows">
        {shown.map(({ id, skill, split, prompt, reasons, previous }) => (
          <li key={id}>
            <code>{id}</code> <SkillLink to={skill} /> <Badge>{split}</Badge>{' '}
            <Badge tone={previous === 'pass' ? 'bad' : 'plain'}>
              {previous === 'pass' ? 'passed last time' : previous ? 'failed last time too' : 'new case'}
            </Badge>
            {prompt && (
              <p>
                <q>{prompt}</q>
              </p>
            )}
            {reasons.map((reason) => (
              <p key={reason} class="muted">
                <Prose text={reason} />
              </p>
            ))}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
