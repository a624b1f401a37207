import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isCancel, select, text } from '@clack/prompts';
import colors from 'picocolors';
import { counted } from '../../common/text/cut.js';
import { type Decision, type DecisionResult, decide } from '../../curate/proposals/decide.js';
import { applyTickedProposals, rewriteProposals } from '../../curate/proposals/inbox.js';
import { type Proposal, pendingProposals } from '../../curate/proposals/pending.js';
import { describeUses, diffOf } from '../../curate/proposals/show.js';
import { type Stock, takeStock } from '../../curate/stock.js';
import { readLibrary } from '../../library/library.js';
import { parseSkillFile } from '../../library/skill-file.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { closed, printable } from './wording.js';

const NOTHING = 'Nothing waits for you.';
const PAINT: Record<string, (line: string) => string> = { '+': colors.green, '-': colors.red, '@': colors.cyan };

export async function review(context: Context, { options }: Input<object>): Promise<Report> {
  await applyTickedProposals(context);
  const pending = await rewriteProposals(context);
  const stock = takeStock(context);
  if (options.json || !process.stdin.isTTY || !process.stdout.isTTY || pending.length === 0)
    return listed(pending, stock);

  const outcomes: DecisionResult[] = [];
  for (const [index, { id }] of pending.entries()) {
    // An earlier decision may have overtaken it.
    const proposal = pendingProposals(context, readLibrary(context)).find((one) => one.id === id);
    const decision = proposal && (await ask(context, proposal, stock, `${index + 1} of ${pending.length}`));
    if (decision === 'quit') break;
    for (const outcome of decision ? await decide(context, [decision]) : []) {
      context.reporter.say(outcome.message);
      outcomes.push(outcome);
    }
  }
  const left = await rewriteProposals(context);
  const decided = outcomes.filter(({ done }) => done).length;
  return { json: { outcomes }, text: () => closed(context, [`${decided} decided, ${left.length} left.`]) };
}

/** With no terminal to ask in, it shows everything and says how to decide. */
function listed(pending: Proposal[], stock: Stock): Report {
  const how = `Waiting: ${counted(pending.length, 'proposal')}. Decide with harvest accept ID or harvest reject ID.`;
  return {
    json: {
      proposals: pending.map((proposal) => {
        const { id, kind, skills, title, reason } = proposal;
        return { id, kind, skills, title, reason, diff: diffOf(proposal).join('\n') };
      }),
    },
    text: () => (pending.length > 0 ? [...pending.map((one) => describe(one, stock)), how].join('\n\n') : NOTHING),
  };
}

async function ask(
  context: Context,
  proposal: Proposal,
  stock: Stock,
  place: string,
): Promise<Decision | 'quit' | undefined> {
  const { id } = proposal;
  let { file } = proposal;
  for (;;) {
    process.stdout.write(`\n${describe({ ...proposal, file }, stock)}\n`);
    const choice = await select({
      message: `${id} (${place})`,
      initialValue: 'skip',
      options: [
        { value: 'accept', label: 'Accept' },
        { value: 'reject', label: 'Reject', hint: 'it will not be proposed again' },
        ...(file ? [{ value: 'edit', label: 'Edit', hint: 'in $EDITOR, then decide' }] : []),
        { value: 'skip', label: file === proposal.file ? 'Later' : 'Later, without your edit' },
        { value: 'quit', label: 'Quit' },
      ],
    });
    if (isCancel(choice) || choice === 'quit') return 'quit';
    if (choice === 'accept') return { id, verdict: 'accept', edited: file === proposal.file ? undefined : file?.after };
    if (choice === 'reject') {
      const reason = await text({ message: 'Why? (optional)' });
      return isCancel(reason) ? 'quit' : { id, verdict: 'reject', reason: reason || undefined };
    }
    if (choice === 'skip' || !file) return undefined;
    file = { ...file, after: edited(context, file.path, file.after) };
  }
}

function edited({ env, reporter }: Context, path: string, content: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'harvest-'));
  const copy = join(folder, basename(path));
  try {
    writeFileSync(copy, content);
    // Through the shell, since an editor is often set with flags, as in `code --wait`.
    const editor = env.VISUAL || env.EDITOR || 'vi';
    const { status } = spawnSync('/bin/sh', ['-c', `${editor} "$1"`, 'sh', copy], { stdio: 'inherit', env });
    if (status !== 0) reporter.say(`${editor} failed. Set EDITOR to an editor that waits until the file is closed.`);
    const result = readFileSync(copy, 'utf8');
    const problem = !parseSkillFile(content).problem && parseSkillFile(result).problem;
    if (problem) reporter.say(`As it is now, ${problem}. Edit it again before you accept.`);
    return result;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function describe(proposal: Proposal, stock: Stock): string {
  const { id, title, reason } = proposal;
  return [
    colors.bold(printable(`${id}: ${title}`)),
    ...reason.split('\n').map(printable),
    colors.dim(printable(describeUses(proposal, stock))),
    ...diffOf(proposal).map((line) => PAINT[line.charAt(0)]?.(printable(line)) ?? printable(line)),
  ].join('\n');
}
