import { type Command, Help, type HelpConfiguration, type Option } from 'commander';

/** Options of the program that mean nothing to a command. `--writer` is one, except to `draft`. */
const NOT_GLOBAL = ['version', 'now', 'writer'];

export const helpConfiguration: HelpConfiguration = {
  showGlobalOptions: true,
  visibleGlobalOptions(this: Help, command: Command): Option[] {
    const applies = (option: Option): boolean =>
      !NOT_GLOBAL.includes(option.name()) || (option.name() === 'writer' && command.name() === 'draft');
    return Help.prototype.visibleGlobalOptions.call(this, command).filter(applies);
  },
};

/** The end of a command's help. Each line is what follows `harvest`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  harvest ${line}`).join('\n')}`;
}

/** Gives a function that adds a command, with its examples, under one heading of the program's help. */
export function commandGroup(
  program: Command,
  heading: string,
): (name: string, description: string, ...examples: string[]) => Command {
  return (name, description, ...lines) =>
    program
      .command(name)
      .helpGroup(heading)
      .description(description)
      .addHelpText('after', examples(...lines));
}
