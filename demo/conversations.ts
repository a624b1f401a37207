import { DAY_MS } from '../src/time.js';
import { Transcript } from './transcript.js';

// Made up, all of them: two small projects, and the things that keep coming up in each.

export const SHOP = '/home/dev/bookshop';
export const NOTES = '/home/dev/field-notes';
const START = Date.parse('2026-01-05T09:00Z');

const COLUMNS = ['isbn', 'subtitle', 'edition', 'weight', 'language', 'series', 'translator'];
const MIGRATION_REQUESTS = [
  'add a migration for the isbn column',
  'add a migration for a subtitle column on books',
  '添加数据库迁移：edition 字段',
  'please add a migration for the weight column',
  '添加数据库迁移：language 字段',
  'add a migration for the series column',
  '添加数据库迁移：translator 字段',
];
const FEATURES = ['search', 'cart', 'wishlist', 'reviews', 'coupons', 'receipts', 'stock'];
const REMINDERS = [
  'you forgot to update the changelog',
  'update the changelog too',
  "don't forget to update the changelog",
  'also update the changelog',
  'you forgot the changelog again, update the changelog',
  'update the changelog too',
  'also update the changelog',
];

/** A month of work, in which three things repeat often enough to be worth a skill and much else does not. */
export function firstMonth(): Transcript[] {
  return [
    ...COLUMNS.map((_, index) => migration(index, 4 * index)),
    ...FEATURES.map((_, index) => feature(index, 4 * index + 1)),
    ...[0, 1, 2, 3, 4, 5].map((index) => release(index)),
    ...[0, 1, 2, 3, 4, 5].map((index) => lookAround(SHOP, 4 * index + 3)),
  ];
}

/** Small talk with git, which is frequent and teaches nothing. With `skill`, the agent loads that skill first. */
export function lookAround(cwd: string, day: number, skill?: string): Transcript {
  const talk = conversation('look', day, cwd).prompt(
    ['what changed?', 'where were we', 'status please'][day % 3] ?? '',
  );
  if (skill) talk.skill(`auto:${skill}`);
  return talk.run('git status').run('git log --oneline -5').run('ls src').reply('Nothing is pending.');
}

function migration(index: number, day: number): Transcript {
  const column = COLUMNS[index];
  const talk = conversation('migration', day, SHOP)
    .prompt(MIGRATION_REQUESTS[index] ?? '')
    .edit('db/schema.prisma');
  const migrate = `pnpm db:migrate --name add_${column}`;
  if (index !== 3) {
    talk
      .fail(migrate, "Error: P1001: Can't reach database server at localhost:5432")
      .run('docker compose up -d postgres', 'Container bookshop-postgres-1 Started');
  }
  return talk
    .run(migrate, 'Your database is now in sync with your schema.')
    .run('pnpm db:types', 'Wrote src/db/types.ts')
    .run('pnpm test:db 2>&1 | tail -5', `Tests  ${18 + index} passed (${18 + index})`)
    .reply(`The ${column} column is in.`);
}

function feature(index: number, day: number): Transcript {
  const name = FEATURES[index];
  const work = ['build', 'make a first version of', 'I need', 'start on', 'sketch', 'implement', 'finish'][index];
  return conversation('feature', day, SHOP)
    .prompt(`${work} ${name}`)
    .edit(`src/${name}.ts`)
    .fail('npx playwright test', 'Error: browserType.launch: Missing X server or $DISPLAY')
    .run('pnpm e2e:headless', `${6 + index} passed (4.${index}s)`)
    .reply('Done.')
    .prompt(REMINDERS[index] ?? '')
    .edit('CHANGELOG.md')
    .run(`git add -A && git commit -m "Add ${name}"`)
    .reply('Committed, with a changelog entry.');
}

/** The one job of the field-notes project. */
export function release(index: number, day = 4 * index + 2): Transcript {
  return conversation('release', day, NOTES)
    .prompt(['publish the site', 'publish the site please', 'can you publish the site'][index % 3] ?? '')
    .run('make thumbnails', `${40 + index} images done`)
    .run('make site BASE=/notes', `Built ${120 + index} pages`)
    .run('./scripts/check-links.sh public', '0 broken links')
    .run('make upload TARGET=production', 'Upload complete')
    .reply('The site is live.');
}

function conversation(topic: string, day: number, cwd: string): Transcript {
  return new Transcript({ id: `${cwd.split('/').at(-1)}-${topic}-day-${day}`, at: START + day * DAY_MS, cwd });
}
