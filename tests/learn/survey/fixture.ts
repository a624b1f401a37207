import { Transcript } from '../../../demo/transcript.js';
import { DAY_MS } from '../../../src/common/time.js';
import { rankCandidates } from '../../../src/learn/scan.js';
import { night, PASS } from '../../runs/night/fixture.js';

export const START = Date.parse('2026-03-02T09:00Z');

/** One wish, never worded the same way twice, each time inside other work. */
export const WISHES = [
  'amounts belong in cents here',
  'why is that a float when everything else is cents',
  'hm, the ledger wants whole cents',
  'cents would be safer for this column',
  'finance reads cents, so switch over',
  'euros break the rounding where cents work',
  'our gateway only speaks cents',
];
const AREAS = 'invoice refund coupon payout basket tariff wallet'.split(' ');

export function wish(index, day = 7 * index, cwd = '/home/dev/till') {
  return new Transcript({ id: `wish-${index}`, at: START + day * DAY_MS, cwd })
    .prompt(WISHES[index])
    .edit(`src/${AREAS[index]}.ts`)
    .reply('Done.');
}

/** The labelled episodes of a request: `{ e1: 'typed "…"\n 1 edit …' }`. */
export function episodesOf({ prompt }) {
  return Object.fromEntries([...prompt.matchAll(/^(e\d+) (.*(?:\n \d.*)*)/gm)].map(([, label, text]) => [label, text]));
}

/** Answers as a careful model would: it cites each episode that speaks of cents. */
export function seesCents(request) {
  const known = /^(k\d+) .*whole cents/m.exec(request.prompt)?.[1];
  const sightings = Object.entries(episodesOf(request)).flatMap(([episode, text]) => {
    const quote = WISHES.find((words) => text.includes(words));
    return quote ? { episode, quote } : [];
  });
  return {
    patterns: [
      { known, kind: 'correction', name: known ? 'Store whole cents' : 'Keep money in whole cents', sightings },
    ],
  };
}

export const lessons = {
  name: 'till-lessons',
  description: 'How money is kept in the till project. Use when changing code that handles amounts.',
  body: '# Money\n\n## Procedure\n\n1. Keep amounts in whole cents.\n\n## Pitfalls\n\nNone seen.\n\n## Verification\n\n- No amount is a float.',
};

/** The night that ends `day`. */
export async function nightOf(box, day, survey, options = {}) {
  const script = { survey, draft: lessons, review: PASS };
  const result = await night(box, script, { asOf: START + (day + 0.5) * DAY_MS, ...options });
  return { ...result, surveys: result.sent.filter(({ purpose }) => purpose === 'survey') };
}

export async function surveyed(context) {
  return (await rankCandidates(context)).candidates.filter(({ foundBy }) => foundBy === 'survey');
}
