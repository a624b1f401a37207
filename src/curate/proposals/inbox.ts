import { existsSync } from 'node:fs';
import { unique } from '../../common/collections.js';
import { readTextIfPresent, writeWhole } from '../../common/files.js';
import { withLibrary } from '../../library/journal.js';
import { type Library, readLibrary } from '../../library/library.js';
import { writeReport } from '../../library/machine-report.js';
import { proposalsFile } from '../../library/machines.js';
import type { Context } from '../../store/context.js';
import { getFact, setFact } from '../../store/facts.js';
import { addProposal, listProposals, type NewProposal, setProposalState } from '../../store/proposals.js';
import { departureLines, departures } from '../notices.js';
import { type Stock, takeStock } from '../stock.js';
import { type Decision, type DecisionResult, decide } from './decide.js';
import { GENERAL, type Marks, type OwnLines, parseProposalsFile, renderProposalsFile } from './file-format.js';
import { draftsOf, type Proposal, pendingProposals, whyOvertaken } from './pending.js';
import { describeUses, diffOf } from './show.js';

const SHOWN = 10;
/** An editor may save a version of the file that is many runs old. */
const REMEMBERED = 100;

/** Carries out what is ticked in the proposals file, after finishing any change that a crash cut short. */
export async function applyTickedProposals(context: Context): Promise<DecisionResult[]> {
  const { db, paths, reporter } = context;
  const marks = readMarks(context);
  if (!marks)
    reporter.say(`${proposalsFile(context)} is not UTF-8 text, so its ticks were not read. Save it as UTF-8.`);
  const ticked = [...(marks ?? [])].filter(([, { accept, reject }]) => accept || reject);
  const undecided = new Set([
    ...(ticked.length > 0 ? draftsOf(context, readLibrary(context)).map(({ name }) => name) : []),
    ...listProposals(db, paths.library).flatMap(({ id, state }) =>
      state === 'open' || state === 'withdrawn' ? id : [],
    ),
  ]);
  const decisions: Decision[] = [];
  for (const [id, { accept, reject, notes }] of ticked.filter(([id]) => undecided.has(id))) {
    if (accept && reject)
      reporter.say(`Both boxes of ${id} are ticked in ${proposalsFile(context)}, so nothing was done. Clear one.`);
    else decisions.push({ id, verdict: accept ? 'accept' : 'reject', reason: notes.join('\n') || undefined });
  }
  const outcomes = await decide(context, decisions);
  for (const { message } of outcomes) reporter.say(message);
  if (ticked.length > 0) await rewriteProposals(context);
  return outcomes;
}

/** Brings the proposals file up to date, keeping the person's ticks and notes. Gives all that waits, best first. */
export function rewriteProposals(context: Context): Promise<Proposal[]> {
  const { db, paths } = context;
  return withLibrary(context, (_commit, library) => {
    const stock = takeStock(context, library);
    if (!context.dryRun && existsSync(paths.library)) writeReport(context, stock, stock.lastUse);
    askAboutMissing(context, stock);
    const stored = listProposals(db, paths.library);
    const rejected = new Set(stored.filter(({ state }) => state === 'rejected').map(({ subject }) => subject));
    for (const proposal of stored.filter(({ state }) => state === 'open')) {
      const overtaken = rejected.has(proposal.subject) ? 'you rejected an earlier one' : whyOvertaken(proposal, stock);
      if (overtaken) setProposalState(db, paths.library, proposal.id, 'withdrawn', overtaken);
    }
    const pending = pendingProposals(context, stock);
    const notices = departureLines(departures(context, stock));
    const isWanted = pending.length + notices.length > 0 || existsSync(proposalsFile(context));
    if (isWanted && !context.dryRun) writeFile(context, stock, pending, notices);
    return pending;
  });
}

/** Rewrites the file after these drafts were erased, and stops remembering their names. */
export async function forgetShown(context: Context, drafts: string[]): Promise<void> {
  if (existsSync(proposalsFile(context))) await rewriteProposals(context);
  const kept = Object.entries(ownLines(context)).filter(([id]) => !drafts.includes(id));
  setFact(context.db, factKey(context), Object.fromEntries(kept));
}

/** A file can vanish by a `git clean` as well as on purpose, so only the person can say which it was. */
function askAboutMissing(context: Context, { missing, unsynced }: Library): void {
  if (unsynced.length > 0) return;
  for (const { name } of missing) {
    const proposal: NewProposal = {
      kind: 'missing',
      subject: `missing ${name}`,
      skills: [name],
      title: `Put ${name} back`,
      reason: 'Its file is gone. Accept to have it back as it was last written here; reject to let it go for good.',
      action: { do: 'put-back', skill: name },
    };
    addProposal(context.db, context.paths.library, proposal, context.now());
  }
}

function writeFile(context: Context, stock: Stock, pending: Proposal[], notices: string[]): void {
  const { db } = context;
  const marks = readMarks(context);
  if (!marks) return;
  // One that the person has ticked or written under stays in view.
  const shown = pending.filter(({ id }, index) => index < SHOWN || isMarked(marks.get(id)));
  const sections = shown.map((proposal) => ({
    id: proposal.id,
    title: proposal.title,
    paragraphs: [
      `Why: ${proposal.reason}`,
      ...(proposal.skills.length > 0 ? [`Uses: ${describeUses(proposal, stock)}`] : []),
    ],
    diff: diffOf(proposal),
    ...(marks.get(proposal.id) ?? { accept: false, reject: false, notes: [] }),
  }));
  const { text, own } = renderProposalsFile(sections, pending, looseNotes(context, marks, shown), notices);

  const earlier = ownLines(context);
  const kept = Object.entries(earlier).filter(([id]) => !Object.hasOwn(own, id));
  const merged = Object.entries(own).map(([id, lines]) => [
    id,
    unique([...(Object.hasOwn(earlier, id) ? (earlier[id] ?? []) : []), ...lines]),
  ]);
  // Before the file, or a crash between the two would turn our new lines into the person's notes.
  setFact(db, factKey(context), Object.fromEntries([...kept.slice(-REMEMBERED), ...merged]));
  if (readTextIfPresent(proposalsFile(context)) !== text) writeWhole(proposalsFile(context), text);
}

/** Notes outlive the proposal that they stood under, and a yes that came too late gets a line of its own. */
function looseNotes({ db, paths }: Context, marks: Map<string, Marks>, shown: Proposal[]): string[] {
  const withdrawn = new Map(
    listProposals(db, paths.library).flatMap(({ id, state, remark }) => (state === 'withdrawn' ? [[id, remark]] : [])),
  );
  const blocks = [...marks]
    .filter(([id]) => !shown.some((proposal) => proposal.id === id))
    .flatMap(([id, { accept, notes }]) => [
      accept && withdrawn.has(id) ? [`${id} was not applied: ${withdrawn.get(id)}.`] : [],
      id === GENERAL || notes.length === 0 ? notes : [`On ${id}:`, ...notes],
    ]);
  return blocks.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

/** Nothing when the file cannot be understood. It is then left as it is. */
function readMarks(context: Context): Map<string, Marks> | undefined {
  const text = readTextIfPresent(proposalsFile(context)) ?? '';
  return text.includes('\0') ? undefined : parseProposalsFile(text, ownLines(context));
}

function isMarked(marks: Marks | undefined): boolean {
  return marks !== undefined && (marks.accept || marks.reject || marks.notes.length > 0);
}

function ownLines(context: Context): OwnLines {
  return getFact<OwnLines>(context.db, factKey(context)) ?? {};
}

function factKey({ paths }: Context): string {
  return `proposal-lines ${paths.library}`;
}
