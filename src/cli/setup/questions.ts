import { confirm, isCancel, multiselect, note, select } from '@clack/prompts';
import { HarvestError } from '../../common/errors.js';
import { counted } from '../../common/text/cut.js';
import type { NewProjects } from '../../runs/setup/choices.js';
import type { FoundProject } from '../../runs/setup/discover.js';
import type { OtherAgent } from '../../runs/setup/preview.js';
import type { Reporter } from '../../store/context.js';

/** What `init` asks. Each question is given the answer that stands now. */
export interface Questions {
  tell(title: string, text: string): void;
  projects(found: FoundProject[], ticked: FoundProject[]): Promise<FoundProject[]>;
  newProjects(rule: NewProjects): Promise<NewProjects>;
  replay(): Promise<boolean>;
  share(found: OtherAgent[], allowed: OtherAgent[]): Promise<OtherAgent[]>;
  save(file: string): Promise<boolean>;
  service(): Promise<boolean>;
}

// stdout is for the result.
const output = process.stderr;

export const inTerminal: Questions = {
  tell: (title, text) => note(text, title, { output }),
  projects: (found, initialValues) =>
    answerTo(
      multiselect({
        message: 'Which projects may be read? Nothing of the others is stored or sent.',
        options: found.map((value) => ({ value, label: labelOf(value) })),
        initialValues,
        required: false,
        output,
      }),
    ),
  newProjects: (initialValue) =>
    answerTo(
      select<NewProjects>({
        message: 'And a project that you start later?',
        options: [
          { value: 'include', label: 'Read it' },
          { value: 'ask', label: 'Wait for my yes', hint: '"harvest status" tells you; best if you work for clients' },
        ],
        initialValue,
        output,
      }),
    ),
  replay: () => answerTo(confirm({ message: 'Replay your logs, to see whether it would have helped?', output })),
  share: (found, allowed) =>
    answerTo(
      multiselect<OtherAgent>({
        message: "Other agents' logs were found. Tick those whose excerpts may be sent to Claude.",
        options: found.map((value) => ({ value })),
        initialValues: allowed,
        required: false,
        output,
      }),
    ),
  save: (file) => answerTo(confirm({ message: `Save these choices to ${file}?`, output })),
  async service() {
    return (await confirm({ message: 'Install the service, so that it runs every night?', output })) === true;
  },
};

/** `--yes`. It widens nothing: sending another agent's logs takes a real yes. */
export function unattended(reporter: Reporter): Questions {
  const tell = (title: string, text: string): void => reporter.say(`${title}\n${text.replace(/^/gm, '  ')}\n`);
  return {
    tell,
    async projects(found, ticked) {
      tell('Projects', found.map((each) => `[${ticked.includes(each) ? 'x' : ' '}] ${labelOf(each)}`).join('\n'));
      return ticked;
    },
    newProjects: async (rule) => rule,
    async share(found, allowed) {
      const kept = found.filter((agent) => !allowed.includes(agent));
      if (kept.length > 0) tell('Other agents', `Logs of ${kept.join(', ')} are counted but not sent. See logs.share.`);
      return allowed;
    },
    replay: async () => true,
    save: async () => true,
    service: async () => true,
  };
}

export function cancelled(): HarvestError {
  return new HarvestError('Cancelled. Nothing was stored.');
}

async function answerTo<Answer>(prompt: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await prompt;
  if (isCancel(answer)) throw cancelled();
  return answer as Exclude<Answer, symbol>;
}

function labelOf({ name, patterns, conversations }: FoundProject): string {
  const pattern = patterns.find((each) => each !== name) ?? name;
  const others = patterns.length > 1 ? ' and elsewhere' : '';
  const where = pattern === name ? '' : `, ${pattern.replace(/\/\.$/, ' itself')}${others}`;
  return `${name} (${counted(conversations, 'conversation')}${where})`;
}

/** Throws unless the person says yes. */
export async function confirmErasing(question: string): Promise<void> {
  const answer = await confirm({
    message: `${question} This cannot be undone.`,
    initialValue: false,
    output: process.stderr,
  });
  if (answer !== true) throw new HarvestError('Cancelled. Nothing was erased.');
}
