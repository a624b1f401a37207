import type { Command } from 'commander';
import { action } from '../action.js';
import { examples as harvestExamples } from '../help.js';

const SECTIONS = `
Sections:
  voice.yaml     language, length, use, avoid, private (a name to keep out of every skill)
  profile.yaml   expertise, learning, interests, likes, dislikes`;

export function addProfileCommands(program: Command): void {
  const examples = (...lines: string[]): string => harvestExamples(...lines.map((line) => `profile ${line}`));
  const handlers = (): Promise<typeof import('../profile/profile.js')> => import('../profile/profile.js');
  const profile = program
    .command('profile')
    .description('what is known of you, and how skills are written for you')
    .addHelpText('after', `${SECTIONS}\n${examples('list', 'add expertise "distributed systems"', 'forget emoji')}`);

  profile
    .command('list', { isDefault: true })
    .description('show the entries, strongest first')
    .option('--forgotten', 'show those that were forgotten instead')
    .addHelpText('after', examples('list', 'list --forgotten', 'list --json'))
    .action(action(async () => (await handlers()).list));

  profile
    .command('add')
    .description('add an entry, or confirm one')
    .argument('<section>', 'one of those below')
    .argument('<text...>', 'in your own words')
    .option('--project <name>', 'it holds in this project alone')
    .option('--stand-in <text>', 'what to write in place of a private name')
    .addHelpText(
      'after',
      `${SECTIONS}\n${examples(
        'add expertise "distributed systems"',
        'add language German',
        'add dislikes "skills about git"',
        'add private "Acme Bank" --stand-in "<client>"',
      )}`,
    )
    .action(action(async () => (await handlers()).add));

  profile
    .command('forget')
    .description('take an entry out; restore brings it back')
    .argument('<entry...>', 'its id, or its text or a part of that')
    .addHelpText('after', examples('forget p3fa2c19', 'forget expertise "distributed systems"'))
    .action(action(async () => (await handlers()).forget));

  profile
    .command('restore')
    .description('bring a forgotten entry back')
    .argument('<entry...>', 'its id, or its text or a part of that')
    .addHelpText('after', examples('list --forgotten', 'restore p3fa2c19'))
    .action(action(async () => (await handlers()).restore));
}
