import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transcript } from '../demo/transcript.js';
import { HOUR_MS } from '../src/common/time.js';
import { readLogs } from '../src/logs/ingest.js';
import { runNight } from '../src/runs/night/night.js';
import { createContext } from '../src/store/context.js';
import { settingsSchema } from '../src/store/settings/schema.js';
import { atMost, type Figure, inScratchFolder } from './measure.js';

const CONVERSATIONS = 3000;
const PROJECTS = 10;
const TURNS = 10;

/** What one new conversation costs among 3,000 made-up ones of 50 events, a third of them in worktrees of their own. */
export default function measure(): Promise<Figure[]> {
  return inScratchFolder(async (home) => {
    const logs = join(home, '.claude', 'projects');
    for (let index = 0; index < CONVERSATIONS; index++) converse(index).save(logs);
    // A rendering, which has to be told from the others by its content, and an exclusion to check.
    mkdirSync(join(home, '.claude/raw/conversations'), { recursive: true });
    writeFileSync(join(home, '.claude/raw/conversations/talk.md'), '## User\nhello there\n## Assistant\nHello.\n');
    const settings = settingsSchema.parse({ writer: 'offline', projects: { exclude: ['~/clients'] } });
    const context = await createContext({ env: { HOME: home, HARVEST_HOME: join(home, 'state') }, settings });
    try {
      await runNight(context, {});
      converse(CONVERSATIONS).save(logs);
      const reading = await cpuSeconds(() => readLogs(context));
      converse(CONVERSATIONS + 1).save(logs);
      const night = await cpuSeconds(() => runNight({ ...context }, {}));
      return [
        { name: 'CPU to read it', value: `${reading.toFixed(2)} s` },
        atMost('CPU for the night', night, 5, ' s'),
      ];
    } finally {
      context.close();
    }
  });
}

function converse(index: number): Transcript {
  const cwd = `/home/dev/project-${index % PROJECTS}x${index % 3 ? '' : `/.claude/worktrees/w${index}`}`;
  const talk = new Transcript({
    id: `talk-${index}`,
    at: Date.now() - ((CONVERSATIONS + 9 - index) * HOUR_MS) / 2,
    cwd,
  });
  for (let turn = 0; turn < TURNS; turn++) {
    const name = `part${index}x${turn}`;
    talk.prompt(`${name} needs ${turn} more`).run(`grep -rn ${name} src`).edit(`src/parts/${name}.ts`);
    talk.run('git status').reply(`Changed ${name}.`);
  }
  return talk;
}

async function cpuSeconds(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}
