import type { ChartConfiguration, Plugin } from 'chart.js';
import { counted, cut } from '../../../common/text/cut.js';
import { DAY_MS } from '../../../common/time.js';
import type { Period } from '../../../evaluate/repeats.js';
import { firstNames, longDate, periodName } from '../format.js';
import { timeAxis, valueAxis } from '../parts/figure.js';
import { colour } from '../theme.js';

/** The skills that were published on one day. */
export interface PublicationMark {
  at: number;
  names: string[];
}

const LABEL_ROOM = 26;
const LABEL_GAP = 10;
/** Lines closer than this many pixels would hide the chart, so only their triangles are drawn. */
const LINE_GAP = 12;

/** A point's size tells how many conversations it stands for. */
export function repeatsChart(periods: Period[], all: PublicationMark[]): ChartConfiguration<'line'> {
  const [from = 0, until = 0] = [periods[0]?.from, periods.at(-1)?.until];
  // A publication long after the last conversation would squeeze them all to one side.
  const marks = all.filter(({ at }) => at < 2 * until - from + DAY_MS);
  const most = Math.max(...periods.map(({ conversations }) => conversations));
  const min = Math.min(periods[0]?.from ?? 0, marks[0]?.at ?? Infinity);
  const max = Math.max(periods.at(-1)?.until ?? 0, (marks.at(-1)?.at ?? 0) + DAY_MS);
  const describe = (dataset: number, index: number): string[] => {
    const [period, mark] = [periods[index] as Period, marks[index] as PublicationMark];
    if (dataset > 0) return [`Published on ${longDate(mark.at)}`, ...firstNames(mark.names)];
    return [
      periodName(period),
      `${counted(period.repeats, 'repeat')} in ${counted(period.conversations, 'conversation')}`,
    ];
  };
  return {
    type: 'line',
    data: {
      datasets: [
        {
          data: periods.map((each) => ({ x: (each.from + each.until) / 2, y: each.repeats / each.conversations })),
          borderColor: colour('info'),
          backgroundColor: colour('area'),
          pointBackgroundColor: colour('info'),
          pointRadius: periods.map(({ conversations }) => 1 + 3.5 * Math.sqrt(conversations / most)),
          pointHoverRadius: 6,
          borderWidth: 2,
          cubicInterpolationMode: 'monotone',
          fill: true,
          clip: false,
        },
        {
          data: marks.map(({ at }) => ({ x: at, y: 0 })),
          showLine: false,
          pointStyle: 'triangle',
          pointRadius: 6,
          pointHoverRadius: 8,
          backgroundColor: colour('warn'),
          borderWidth: 0,
          clip: false,
          order: -1,
        },
      ],
    },
    options: {
      layout: { padding: { top: marks.length > 0 ? LABEL_ROOM : 0, right: 8 } },
      interaction: { mode: 'nearest', intersect: false },
      scales: { x: timeAxis(min, max), y: { ...valueAxis(), suggestedMax: 0.5 } },
      plugins: {
        tooltip: { callbacks: { title: () => '', label: (item) => describe(item.datasetIndex, item.dataIndex) } },
      },
    },
    plugins: [markLines(marks)],
  };
}

/** Each mark's line, and its name where there is room. */
function markLines(marks: PublicationMark[]): Plugin<'line'> {
  const ink = colour('warn');
  return {
    id: 'marks',
    beforeDatasetsDraw({ ctx, chartArea, scales, width }): void {
      ctx.save();
      Object.assign(ctx, { strokeStyle: ink, fillStyle: ink, font: '600 12px system-ui, sans-serif' });
      ctx.setLineDash([3, 4]);
      let [lastLine, labelEnd] = [-Infinity, -Infinity];
      for (const { at, names } of marks) {
        const x = Math.round(scales.x?.getPixelForValue(at) ?? 0) + 0.5;
        const isApart = x - lastLine >= LINE_GAP;
        lastLine = x;
        if (!isApart) continue;
        ctx.beginPath();
        ctx.moveTo(x, chartArea.top - 6);
        ctx.lineTo(x, chartArea.bottom);
        ctx.stroke();
        const label = `${names.length > 1 ? counted(names.length, 'skill') : cut(names[0] ?? '', 28)} published`;
        const length = ctx.measureText(label).width;
        const start = Math.max(0, Math.min(x - length / 2, width - length));
        if (start < labelEnd + LABEL_GAP) continue;
        ctx.fillText(label, start, chartArea.top - 12);
        labelEnd = start + length;
      }
      ctx.restore();
    },
  };
}
