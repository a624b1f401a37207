import { join } from 'node:path';
import { readTextIfPresent } from '../common/files.js';
import { counted, oneLine } from '../common/text/cut.js';
import type { RoundRecord, RunState, Stop } from './engine/state.js';
import { drawPlan } from './plan/draw.js';
import { formatDuration } from './plan/format.js';
import type { LoopFile } from './plan/load.js';

/** The report at the end of a trail, in Markdown. */
export function summaryOf(loop: LoopFile, state: RunState, stop: Stop, folder: string): string {
  const rounds = Array.from({ length: state.round }, (_, index) => join(folder, `round-${index + 1}`, 'round.json'))
    .flatMap((path) => readTextIfPresent(path) ?? [])
    .map((text): RoundRecord => JSON.parse(text));
  return [
    `# ${escapeMarkdown(loop.name)}`,
    `Stopped by **${stop.by}** after ${effortOf(state)}. ${escapeMarkdown(stop.why)}`,
    '## Plan',
    drawPlan(loop.name, loop.plan).replace(/^/gm, '    '),
    ...rounds.flatMap(({ round, steps, ending }) => [
      `## [Round ${round}](round-${round}/)`,
      [
        '| phase | step | result | time | why |',
        '| --- | --- | --- | --- | --- |',
        ...steps.map(
          ({ phase = 'goal', what, result, ms, why = '' }) =>
            `| ${escapeMarkdown(phase)} | ${what} | ${result} | ${formatDuration(ms)} | ${escapeMarkdown(why)} |`,
        ),
      ].join('\n'),
      escapeMarkdown(ending),
    ]),
  ]
    .join('\n\n')
    .concat('\n');
}

/** `2 rounds, 1.5m, $0.12`. */
export function effortOf({ round, elapsedMs, spentUsd }: RunState): string {
  return [
    counted(round, 'round'),
    formatDuration(elapsedMs),
    ...(spentUsd > 0 ? [`$${spentUsd.toFixed(2)}`] : []),
  ].join(', ');
}

function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*[\]<>|]/g, '\\$&');
}
