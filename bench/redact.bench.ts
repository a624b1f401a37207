import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../src/common/collections.js';
import { findSecrets, redact } from '../src/common/redact/redact.js';
import { atMost, corpus, type Figure, hasCorpus, median, NO_CORPUS } from './measure.js';

// Each makes some rule start again and again.
const AWKWARD_UNITS = [
  ...[
    'someName_',
    'aB3',
    'a_eyJ',
    'a@a.',
    '://a:',
    'key=key=a ',
    'key="a',
    'password is ',
    'curl ',
    'mysql ',
    'pw a1b2c3x ',
  ],
  `${'A'.repeat(64)}\n`,
];
const EVERY_TRIGGER = 'PRIVATE KEY token a@b. :// -p A1 ';

export default function measureRedaction(): Figure[] {
  const growth = AWKWARD_UNITS.map((unit) => {
    const [small, large] = [1_000_000, 8_000_000].map((size) => [EVERY_TRIGGER + unit.repeat(size / unit.length)]);
    return millisecondsFor(large) / millisecondsFor(small);
  });
  const linear = atMost('time for 8 times the awkward text, at worst', Math.max(...growth), 16, '×', 1);
  if (!hasCorpus) return [linear, ...NO_CORPUS];

  const texts = corpusTexts();
  const megabytes = (sum(texts.map((text) => text.length)) / 1e6).toFixed(1);
  const changed = texts.filter((text) => findSecrets(text).some(({ kind }) => kind !== 'email'));
  return [
    linear,
    { name: `prompts, replies and commands (${megabytes} MB)`, value: `${millisecondsFor(texts).toFixed(0)} ms` },
    { name: 'of those, changed for more than an e-mail address', value: `${changed.length} of ${texts.length}` },
  ];
}

function millisecondsFor(texts: string[]): number {
  const times = [1, 2, 3].map(() => {
    const started = process.cpuUsage();
    for (const text of texts) redact(text);
    return process.cpuUsage(started).user / 1000;
  });
  return median(times);
}

function corpusTexts(): string[] {
  return readdirSync(join(corpus, 'logs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(join(corpus, 'logs', name), 'utf8').split('\n'))
    .filter((line) => line.endsWith('}'))
    .flatMap((line) => JSON.parse(line).message?.content ?? [])
    .map((block) => (typeof block === 'string' ? block : (block.text ?? block.input?.command)))
    .filter(Boolean);
}
