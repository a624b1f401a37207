import stringWidth from 'string-width';
import { oneLine } from '../common/text/cut.js';

type Cell = string | number;

const MIN_LAST_COLUMN = 24;

/** Aligned columns, numbers to the right. In a terminal, the last column is cut to fit. */
export function table(heading: string[], rows: Cell[][]): string {
  const lines = [heading, ...rows].map((row) => row.map((cell) => oneLine(String(cell))));
  const widths = heading.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, stringWidth(line[column] ?? '')), 0),
  );
  const last = heading.length - 1;
  const used = widths.slice(0, last).reduce((total, width) => total + width + 2, 0);
  const room = process.stdout.columns ? Math.max(MIN_LAST_COLUMN, process.stdout.columns - used) : Infinity;
  const render = (cell: string, column: number): string => {
    const padding = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    if (typeof rows[0]?.[column] === 'number') return padding + cell;
    return column === last ? cutToWidth(cell, room) : cell + padding;
  };
  return lines.map((line) => line.map(render).join('  ').trimEnd()).join('\n');
}

function cutToWidth(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const characters = [...text].slice(0, width - 1);
  while (stringWidth(characters.join('')) >= width) characters.pop();
  return `${characters.join('')}…`;
}
