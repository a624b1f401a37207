import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type ScaleOptions,
  Tooltip,
} from 'chart.js';
import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { DAY_MS } from '../../../common/time.js';
import { longDate, shortDate } from '../format.js';
import { colour, Theme } from '../theme.js';
import { Fold, Table } from './layout.js';

Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Filler, Legend, Tooltip);
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.plugins.legend.display = false;
Chart.defaults.plugins.tooltip.displayColors = false;

interface FigureProps {
  label: string;
  isTall?: boolean;
  /** Called again when the theme changes. */
  chart(): ChartConfiguration<'line'> | ChartConfiguration<'bar'>;
  /** The same figures for a keyboard or a screen reader. */
  head: string[];
  rows: (string | number)[][];
}

export function Figure({ label, isTall, chart, head, rows }: FigureProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useContext(Theme);
  useLayoutEffect(() => {
    Chart.defaults.color = colour('muted');
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    const drawn = new Chart(canvas.current as HTMLCanvasElement, chart() as ChartConfiguration);
    return () => drawn.destroy();
  }, [theme, chart]);
  return (
    <figure>
      <div class={isTall ? 'plot tall' : 'plot'}>
        <canvas ref={canvas} role="img" aria-label={`${label}. The table below has the same figures.`} />
      </div>
      <Fold summary="Show as a table">{() => <Table head={head} rows={rows} />}</Fold>
    </figure>
  );
}

/** Epoch milliseconds, with ticks on whole days. */
export function timeAxis(min: number, max: number): ScaleOptions<'linear'> {
  const first = Math.ceil(min / DAY_MS) * DAY_MS;
  const days = (max - first) / DAY_MS;
  const step = days > 14 ? 7 * Math.ceil(days / 7 / 14) : 1;
  const format = days > 330 ? longDate : shortDate;
  return {
    type: 'linear',
    min,
    max,
    grid: { display: false },
    border: { color: colour('line') },
    afterBuildTicks(axis): void {
      const length = Math.floor(days / step) + 1;
      axis.ticks = Array.from({ length }, (_, index) => ({ value: first + index * step * DAY_MS }));
    },
    ticks: { callback: (at) => format(at), maxRotation: 0, autoSkipPadding: 24 },
  };
}

export function valueAxis(format: (value: number) => string = String, precision?: number): ScaleOptions<'linear'> {
  return {
    beginAtZero: true,
    grid: { color: colour('line') },
    border: { display: false },
    ticks: { callback: (value) => format(Number(value)), maxTicksLimit: 6, precision },
  };
}

/** One bar for each day, with `notes` in its tooltip. */
export function dailyBars(
  days: { day: string; value: number; notes: string[] }[],
  fill: string,
  y: ScaleOptions<'linear'>,
): ChartConfiguration<'bar'> {
  return {
    type: 'bar',
    data: {
      labels: days.map(({ day }) => shortDate(day)),
      datasets: [{ data: days.map(({ value }) => value), backgroundColor: fill, borderRadius: 2, maxBarThickness: 28 }],
    },
    options: {
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: {
          grid: { display: false },
          border: { color: colour('line') },
          ticks: { maxRotation: 0, autoSkipPadding: 32 },
        },
        y,
      },
      plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => days[dataIndex]?.notes } } },
    },
  };
}
