import { join } from 'node:path';
import { Transcript } from '../demo/transcript.js';
import { writeWhole } from '../src/common/files.js';
import { DAY_MS, isoDate } from '../src/common/time.js';
import { renderSkillFile } from '../src/library/skill-file.js';
import { cli, type Figure, inScratchFolder, measureNode } from './measure.js';
import { seededRandom } from './random.js';

const SKILLS = 1000;
const DAYS = 60;
const START = Date.UTC(2026, 0, 5);

/** A library far larger than is good for anyone, of which a tenth is in use. */
export default function curate(): Promise<Figure[]> {
  return inScratchFolder((home) => {
    writeLibrary(home);
    const timed = (name: string, command: string, day = DAYS): Figure => {
      const { seconds, mebibytes } = measureNode(
        [cli, command, '--json', '--as-of', isoDate(START + day * DAY_MS)],
        home,
      );
      return { name: `1,000 skills: ${name}`, value: `${seconds.toFixed(2)} s, ${mebibytes.toFixed(0)} MiB` };
    };
    return [
      timed('curate, which adopts them', 'curate', 0),
      timed('curate, which demotes 900', 'curate'),
      timed('curate, with nothing to do', 'curate'),
      timed('list', 'list'),
    ];
  });
}

function writeLibrary(home: string): void {
  const random = seededRandom(3);
  const words = (count: number): string =>
    Array.from({ length: count }, () => random().toString(36).slice(2, 8)).join(' ');
  const metadata = { author: 'auto', status: 'active', created: isoDate(START) };
  for (let index = 0; index < SKILLS; index++) {
    const name = `skill-${index}`;
    const text = renderSkillFile({ name, description: words(25), metadata }, words(300));
    writeWhole(join(home, '.claude/skills/auto', name, 'SKILL.md'), text);
  }
  // A skill whose description is not listed does not age.
  writeWhole(join(home, '.claude/settings.json'), JSON.stringify({ skillListingBudgetFraction: 0.1 }));
  for (let day = 0; day < DAYS; day++) {
    const talk = new Transcript({ id: `day-${day}`, at: START + day * DAY_MS }).prompt('carry on');
    for (let index = day % 10; index < SKILLS / 10; index += 10) talk.skill(`auto:skill-${index}`);
    talk.save(join(home, '.claude/projects'));
  }
}
