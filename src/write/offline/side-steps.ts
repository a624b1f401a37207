import { posix } from 'node:path';
import { unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { termsOf } from '../../common/similarity/terms.js';
import { code } from '../../learn/mine/pattern.js';
import type { Candidate } from '../../learn/mine/types.js';
import { remarksOf } from '../asking.js';
import { quotation } from '../markdown.js';
import { isHandIn, keyOf, type Runs } from '../runs.js';
import type { IsSound } from '../soundness.js';
import { mainCommands } from './shape.js';
import { editStep } from './steps.js';
import { rule } from './wordings.js';

/** What a job's other candidates, and the person's rules about it, add to the steps of its leading one. */
export interface SideSteps {
  /** Comes before every step. */
  opening: string[];
  /** Come before the work is handed in: edits first, since checks must see them. */
  before: string[];
  /** Follow the job's last step. */
  after: string[];
  /** Those that they tell the agent to run each time. */
  commands: string[];
}

export interface Setting {
  lead: Candidate;
  /** The commands of the lead's steps. */
  commands: string[];
  episodes: Episode[];
  runs: Runs;
  isSound: IsSound;
}

interface Side {
  text: string;
  /** Set when it is to be run each time. */
  command?: string;
  file?: string;
  isAfter?: boolean;
  remarks: string[];
}

const MAX_REMARKS = 3;
const MAX_REMARKS_OF_STEP = 2;
const REMARK_LENGTH = 160;

export function sideStepsOf(members: Candidate[], setting: Setting): SideSteps {
  const { lead, episodes, isSound } = setting;
  const sides = members.flatMap((member) => sideOf(member, setting) ?? []);
  const general: string[] = [];
  for (const remark of remarksOf(lead, episodes)) {
    const side = sides.find((one) => isAbout(remark, one)) ?? orderedBy(remark, setting);
    if (side && !sides.includes(side)) sides.push(side);
    (side?.remarks ?? general).push(remark);
  }
  const quotes = (remarks: string[], limit: number): string[] =>
    unique(remarks.map((remark) => quotation(remark, REMARK_LENGTH)))
      .filter((quote) => isSound(`The person said ${quote}`))
      .slice(0, limit);
  const withRemarks = ({ text, remarks }: Side): string =>
    [text, ...quotes(remarks, MAX_REMARKS_OF_STEP).map((quote) => `The person said: ${quote}`)].join('\n   - ');
  const opening = quotes(general, MAX_REMARKS);
  const before = sides.filter(({ isAfter }) => !isAfter).sort((a, b) => Number(!a.file) - Number(!b.file));
  return {
    opening: opening.length > 0 ? [['Keep to what the person has said about this:', ...opening].join('\n   - ')] : [],
    before: before.map(withRemarks),
    after: sides.filter(({ isAfter }) => isAfter).map(withRemarks),
    commands: before.flatMap(({ command }) => command ?? []),
  };
}

/** Something that the person asks for along with the job is done each time only if they have made a rule of it. */
function sideOf(member: Candidate, { commands, episodes, runs, isSound }: Setting): Side | undefined {
  const known = commands.map(keyOf);
  const own = mainCommands(member.commands).filter((one) => !known.includes(keyOf(one)));
  const command = own.find((one) => member.title.includes(one));
  const file = member.files.find((one) => member.title.includes(one));
  const last = commands.at(-1);
  const isAfter = Boolean(command && last && runs.usuallyFollows(command, last));
  const remarks = member.kind === 'request' || member.kind === 'correction' ? remarksOf(member, episodes) : [];
  const isRule = member.kind === 'request' && remarks.length > 0 && !isAfter;
  const step = isRule && (file ? editStep(file, runs) : command && `Run ${code(command)}.`);
  const text = [step, ...rule(member)].find((line) => line && isSound(line));
  return text ? { text, command: step && !file ? command : undefined, file, isAfter, remarks } : undefined;
}

/** "Before you open a PR, always run `make check`" is a step, when that command has worked in this job. */
function orderedBy(remark: string, { commands, isSound }: Setting): Side | undefined {
  const command = /\b(?:should|must|always|to) run `([^`]+)`/i.exec(remark)?.[1];
  if (!command || isHandIn(command) || commands.map(keyOf).includes(keyOf(command))) return undefined;
  const text = `Run ${code(command)}.`;
  const isEarly = /^(?:before|when|whenever)\b/i.test(remark) && !/\b(?:not|never|after)\b|n['’]t\b/i.test(remark);
  return isEarly && isSound(text) ? { text, command, remarks: [] } : undefined;
}

function isAbout(remark: string, { command, file }: Side): boolean {
  const folderOrName = file && (file.includes('*') ? posix.basename(posix.dirname(file)) : posix.parse(file).name);
  const subject = termsOf(
    folderOrName ??
      keyOf(command ?? '')
        .split(' ')
        .at(-1) ??
      '',
  );
  return subject.length > 0 && subject.every((term) => termsOf(remark).includes(term));
}
