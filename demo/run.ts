// npm run demo                    the whole story, from empty state in .demo
// npm run demo -- --update        the same, then refreshes skills-auto/ and .archive/
// npm run demo -- why NAME        any harvest command, on the demo's last day
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { commitExample, exampleFrom } from './example.js';
import { harvestIn, LAST_DAY, playStory } from './story.js';

const checkout = resolve(import.meta.dirname, '..');
const folder = join(checkout, '.demo');
const command = process.argv.slice(2);
const isUpdate = command[0] === '--update';

if (command.length > 0 && !isUpdate) {
  if (!existsSync(folder)) await playStory(folder, () => {});
  const { args, ...options } = harvestIn(folder, LAST_DAY, command);
  const { exitCode } = await execa(process.execPath, args, { ...options, stdio: 'inherit', reject: false });
  process.exitCode = exitCode ?? 1;
} else {
  await playStory(folder, (text) => console.log(text.replaceAll(folder, '.demo')));
  if (isUpdate) {
    commitExample(checkout, await exampleFrom(folder));
    console.log('\nRefreshed skills-auto/ and .archive/.');
  }
  console.log('\nAny command works on this history, such as npm run demo -- dashboard, or -- why add-migration');
  console.log('\nTo try it on your own logs, with no model call and no skill written:\n\n  node dist/cli.js scan');
}
