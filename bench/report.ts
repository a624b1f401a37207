import type { Figure } from './measure.js';

const figures: Figure[] = await (await import(`./${process.argv[2]}`)).default();
for (const { name, value, target, met } of figures) {
  const verdict = target === undefined ? '' : `  (target ${target}: ${met ? 'met' : 'MISSED'})`;
  console.log(`  ${name.padEnd(58)} ${value}${verdict}`);
}
