import { DAY_MS } from '../src/common/time.js';
import { Transcript } from './transcript.js';

// Made up, all of them: two small projects, and the things that keep coming up in each.

export const SHOP = '/home/dev/bookshop';
export const NOTES = '/home/dev/field-notes';
export const START = Date.parse('2026-01-05T09:00Z');

const COLUMNS = 'isbn subtitle edition weight language series translator cover pages format imprint genre'.split(' ');
const FEATURES = 'search cart wishlist reviews coupons receipts stock vouchers returns preorders ratings'.split(' ');
const MIGRATION_REQUESTS = ['add a migration: %', 'please add a migration, % on books', 'add a migration: a % column'];
const FEATURE_REQUESTS = ['build', 'make a first version of', 'I need', 'start on', 'sketch', 'implement', 'finish'];
const REMINDERS = [
  'you forgot to update the changelog',
  'update the changelog too',
  "don't forget to update the changelog",
  'also update the changelog',
  'you forgot the changelog again, update the changelog',
];

/** Days 0 to 27, with no skills. A few things repeat often enough to be worth one, and much else does not. */
export function firstMonth(): Transcript[] {
  return [
    ...times(7, (index) => migration(index, 4 * index)),
    ...times(7, (index) => feature(index, 4 * index + 1)),
    ...times(6, (index) => release(index)),
    ...times(6, (index) => stocktake(index, 3 * index + 2)),
    ...times(6, (index) => priceImport(index, 4 * index + 3)),
    ...times(6, (index) => lookAround(SHOP, 4 * index + 3)),
  ];
}

/**
 * Days 28 to 125. The agent loads the skills, though not every time. The stocktake is over, and from day 77 the
 * supplier's prices come by a feed in place of a file.
 */
export function laterMonths(): Transcript[] {
  return [
    ...times(14, (week) => migration(7 + week, 28 + 7 * week, week !== 1)),
    ...times(14, (week) => feature(7 + week, 29 + 7 * week, week !== 0 && week !== 5)),
    ...times(14, (week) => release(6 + week, 30 + 7 * week, true)),
    ...times(4, (index) => priceImport(6 + index, 31 + 14 * index, true)),
    ...times(6, (index) => priceFeed(index, 77 + 4 * index)),
    ...times(5, (index) => priceFeed(6 + index, 107 + 4 * index, true)),
    ...times(14, (week) => lookAround(SHOP, 32 + 7 * week)),
  ];
}

/** Small talk with git, which is frequent and teaches nothing. */
function lookAround(cwd: string, day: number): Transcript {
  return conversation('look', day, cwd, inTurn(['what changed?', 'where were we', 'status please'], day))
    .run('git status')
    .run('git log --oneline -5')
    .run('ls src')
    .reply('Nothing is pending.');
}

/** The one job of the field-notes project. */
export function release(index: number, day = 4 * index + 2, hasSkill = false): Transcript {
  const request = inTurn(['publish the site', 'publish the site please', 'can you publish the site'], index);
  return conversation('release', day, NOTES, request, hasSkill && 'publish-site')
    .run('make thumbnails', `${40 + index} images done`)
    .run('make site BASE=/notes', `Built ${120 + index} pages`)
    .run('./scripts/check-links.sh public', '0 broken links')
    .run('make bundle TARGET=pages', 'Bundle complete')
    .reply('The site is live.');
}

function migration(index: number, day: number, hasSkill = false): Transcript {
  const column = inTurn(COLUMNS, index);
  const request = inTurn(MIGRATION_REQUESTS, index).replace('%', column);
  const migrate = `pnpm db:migrate --name add_${column}`;
  const talk = conversation('migration', day, SHOP, request, hasSkill && 'add-migration').edit('db/schema.prisma');
  const isDatabaseUp = index === 3;
  if (!isDatabaseUp && !hasSkill) talk.fail(migrate, "Error: P1001: Can't reach database server at localhost:5432");
  if (!isDatabaseUp) talk.run('docker compose up -d postgres', 'Container bookshop-postgres-1 Started');
  return talk
    .run(migrate, 'Your database is now in sync with your schema.')
    .run('pnpm db:types', 'Wrote src/db/types.ts')
    .run('pnpm test:db 2>&1 | tail -5', `Tests  ${18 + index} passed (${18 + index})`)
    .reply(`The ${column} column is in.`);
}

function feature(index: number, day: number, hasSkill = false): Transcript {
  const name = inTurn(FEATURES, index);
  const request = `${inTurn(FEATURE_REQUESTS, index)} ${name}`;
  const talk = conversation('feature', day, SHOP, request, hasSkill && 'bookshop-lessons').edit(`src/${name}.ts`);
  if (!hasSkill) talk.fail('npx playwright test', 'Error: browserType.launch: Missing X server or $DISPLAY');
  talk.run('pnpm e2e:headless', `${6 + index} passed (4.${index}s)`);
  if (!hasSkill) talk.reply('Done.').prompt(inTurn(REMINDERS, index));
  return talk
    .edit('CHANGELOG.md')
    .run(`git add -A && git commit -m "Add ${name}"`)
    .reply('Committed, with a changelog entry.');
}

function stocktake(index: number, day: number): Transcript {
  const aisle = 'ABCDEF'[index];
  return conversation('stocktake', day, SHOP, `reconcile the stocktake, aisle ${aisle}`)
    .run(`pnpm stock:count --aisle ${aisle}`, `${300 + 7 * index} books counted`)
    .run('pnpm stock:reconcile --write', '0 differences left')
    .reply(`Aisle ${aisle} agrees with the shelves.`);
}

function priceImport(index: number, day: number, hasSkill = false): Transcript {
  const request = inTurn(['import the supplier prices', 'import the supplier prices again'], index);
  return conversation('prices', day, SHOP, request, hasSkill && 'import-supplier-prices')
    .run(`./scripts/read-prices.sh inbox/week-${index + 1}.csv`, `${900 + index} prices read`)
    .run('pnpm prices:apply --currency EUR', `${30 + index} prices changed`)
    .reply('The prices are in.');
}

function priceFeed(index: number, day: number, hasSkill = false): Transcript {
  const request = inTurn(['sync the distributor feed', 'please sync the distributor feed'], index);
  return conversation('feed', day, SHOP, request, hasSkill && 'sync-distributor-feed')
    .run('pnpm feed:pull --since yesterday', `${950 + index} records fetched`)
    .run('pnpm feed:merge --currency EUR', `${20 + index} books updated`)
    .reply('The prices are in.');
}

/** Begins with the request. With `skill`, the agent then loads that skill. */
function conversation(topic: string, day: number, cwd: string, request: string, skill?: string | false): Transcript {
  const id = `${cwd.split('/').at(-1)}-${topic}-day-${day}`;
  const talk = new Transcript({ id, at: START + day * DAY_MS, cwd }).prompt(request);
  return skill ? talk.skill(`auto:${skill}`) : talk;
}

function times(count: number, make: (index: number) => Transcript): Transcript[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function inTurn(choices: string[], index: number): string {
  return choices[index % choices.length] ?? '';
}
