import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Command, Option } from 'commander';
import { z } from 'zod';
import { createProgram } from '../src/cli/program.js';
import { settingsSchema } from '../src/store/settings/schema.js';

type Schema = z.core.JSONSchema.JSONSchema;

export const REFERENCE_FILE = new URL('../docs/reference.md', import.meta.url);

export function reference(): string {
  const program = createProgram();
  return [
    '# Commands and settings',
    '',
    'Generated from the code by `npm run reference`. `harvest help COMMAND` adds examples.',
    '',
    '## Options of `harvest`',
    '',
    ...program.options.map((option) => `- ${optionText(option)}`),
    '',
    '## Commands',
    '',
    ...program.commands.toSorted((a, b) => a.name().localeCompare(b.name())).flatMap((each) => commandLines(each)),
    '',
    '## Settings',
    '',
    'They go in `config.yaml`, and each is optional. `logs.paths` is the key `paths` under `logs:`.',
    '',
    '|Setting|Default|Meaning|',
    '|---|---|---|',
    ...settingRows(z.toJSONSchema(settingsSchema, { io: 'input' }), []),
    '',
  ].join('\n');
}

function commandLines(command: Command, parent = ''): string[] {
  const name = `${parent}${command.name()}`;
  if (command.commands.length > 0) return command.commands.flatMap((each) => commandLines(each, `${name} `));
  const args = command.registeredArguments.map((argument) => {
    const word = `${argument.name()}${argument.variadic ? '...' : ''}`;
    return argument.required ? `<${word}>` : `[${word}]`;
  });
  return [
    `- \`${[name, ...args].join(' ')}\`: ${command.description()}`,
    ...command.options.map((option) => `  - ${optionText(option)}`),
  ];
}

function optionText({ flags, description, argChoices, defaultValue }: Option): string {
  const usage = argChoices ? flags.replace(/<.*>/, argChoices.join('|')) : flags;
  return `\`${usage}\`: ${description}${defaultValue === undefined ? '' : ` (default: ${defaultValue})`}`;
}

function settingRows(schema: Schema, path: string[]): string[] {
  const { properties, description, default: value } = schema;
  if (properties)
    return Object.entries(properties).flatMap(([key, each]) => settingRows(each as Schema, [...path, key]));
  if (!description) throw new Error(`The setting ${path.join('.')} needs a .describe() in its schema.`);
  const choices = (schema.enum ?? (schema.items as Schema | undefined)?.enum)?.map((one) => `\`${one}\``).join(', ');
  const shown = value === undefined ? 'unset' : `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;
  return [`|\`${path.join('.')}\`|${shown}|${description}${choices ? ` Values: ${choices}.` : ''}|`];
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) writeFileSync(REFERENCE_FILE, reference());
