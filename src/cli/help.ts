import { type Command, Help, type HelpConfiguration, type Option } from 'commander';

/** Options of the program that mean nothing to a command. `--writer` is one, except to `draft`. */
const NOT_GLOBAL = ['version', 'now', 'writer'];

/** The commands that the program's help describes. It only names the others. */
const EVERYDAY = 'init status lessons remember why review accept reject undo list scan dashboard doctor'.split(' ');

export const helpConfiguration: HelpConfiguration = {
  formatHelp(command: Command, helper: Help): string {
    if (command.parent) return Help.prototype.formatHelp.call(helper, command, helper);
    const everyday = EVERYDAY.flatMap((name) => command.commands.filter((each) => each.name() === name));
    const rest = command.commands.filter((each) => !everyday.includes(each)).map((each) => each.name());
    // A copy, since a mistyped name is still compared with every visible command.
    const short: Help = Object.assign(Object.create(helper), {
      visibleCommands: () => everyday,
      subcommandTerm: (each: Command) => each.name(),
    });
    return `${Help.prototype.formatHelp.call(short, command, short)}\nMore commands: ${rest.sort().join(', ')}\n`;
  },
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

/** Gives a function that adds a command, with its examples. */
export function commandAdder(program: Command): (name: string, description: string, ...examples: string[]) => Command {
  return (name, description, ...lines) =>
    program
      .command(name)
      .description(description)
      .addHelpText('after', examples(...lines));
}
