import { counted, cut, oneLine } from '../../common/text/cut.js';
import { isoDate, isoTime } from '../../common/time.js';
import { takeStock } from '../../curate/stock.js';
import { entriesInForce } from '../../learn/profile/change.js';
import { describe, idOf, shapingOf } from '../../learn/profile/entry.js';
import { influencesOn } from '../../learn/profile/ranking.js';
import { proofsOf, type Subject, subjectOf } from '../../runs/explain.js';
import type { Context } from '../../store/context.js';
import { listJournal } from '../../store/journal.js';
import { ofSkills, type Shaping } from '../../store/profile.js';
import { getRecord } from '../../store/skills.js';
import { type Attempt, attemptsBehind } from '../../store/verdicts.js';
import type { Input, Report } from '../action.js';
import { outcome } from '../insight/outcomes.js';
import { describeLesson, jsonOf } from '../library/lessons.js';
import { table } from '../table.js';
import { summaryOf } from './scan.js';

const LATEST_SHOWN = 3;
const LATEST_OF_ONE = 10;

export function why(context: Context, { args }: Input<object>): Report {
  const subject = subjectOf(context, args[0] ?? '');
  const sections = [overview, outcome, evidence, commands, attempts, profile, history, uses].map((section) =>
    section(context, subject),
  );
  return {
    json: Object.assign({}, ...sections.map(({ json }) => json)),
    text: () =>
      sections
        .map(({ text }) => text)
        .filter(Boolean)
        .join('\n\n'),
  };
}

/** One part of `harvest why`: its fields for `--json`, and its text, which is empty when it has nothing to say. */
type WhySection = (context: Context, subject: Subject) => { json: object; text: string };

const overview: WhySection = ({ db, paths }, { name, skill, candidate, lesson, verdicts }) => {
  if (lesson) {
    const place = lesson.path ? `${lesson.path}, line ${lesson.line}` : lesson.skill;
    const where = `For ${lesson.project ?? 'every project'}${place ? `, in ${place}` : ''}`;
    return {
      json: { ...(candidate && summaryOf(candidate)), ...jsonOf(lesson) },
      text: [...describeLesson(lesson), where].join('\n'),
    };
  }
  if (candidate) {
    const { id, kind, title, project, ready, whyNot, place } = candidate;
    const json = summaryOf(candidate);
    const next = ready ? 'The next run writes it.' : `harvest draft ${id} writes it anyway.`;
    const state = `${ready ? 'Ready.' : `Not ready: ${whyNot}`} ${place ? `It is ${place.state} (${place.skill}).` : next}`;
    return {
      json,
      text: [`${id}: ${title}`, `A ${kind} in ${project ?? 'every project'}. ${state}`, ...indent(json.steps)].join(
        '\n',
      ),
    };
  }
  const isWritten = verdicts.some(({ outcome, skill: written }) => outcome === 'written' && written === name);
  const { promotedTo, rejected } = getRecord(db, paths.library, name ?? '') ?? {};
  const status = skill?.status ?? (promotedTo ? 'promoted' : rejected ? 'rejected' : isWritten ? 'removed' : 'refused');
  const waits = skill?.record?.waits ?? [];
  return {
    json: { name, status, path: skill?.path, project: skill?.project, waits },
    text: [
      `${name}: ${status}${skill ? `, for ${skill.project ?? 'every project'}` : ''}`,
      skill?.description,
      skill?.path ?? promotedTo,
      rejected?.reason && `Your reason: ${rejected.reason}`,
      ...waits.map(({ detail }) => `Waits: ${detail}`),
      verdicts.length === 0 && 'It was not written from these logs, so there is no evidence to show.',
    ]
      .filter(Boolean)
      .join('\n'),
  };
};

const evidence: WhySection = (_, { candidates }) => {
  const shown = candidates.length === 1 ? LATEST_OF_ONE : LATEST_SHOWN;
  const lines = candidates.flatMap((candidate) => {
    const { id, kind, title, conversations } = candidate;
    const all = candidate.evidence;
    const latest = all
      .slice(-shown)
      .map(({ at, conversation, quote }) =>
        [isoDate(at), conversation, ...(quote ? [`"${cut(oneLine(quote), 80)}"`] : [])].join('  '),
      );
    const more = all.length > shown ? [`and ${all.length - shown} earlier; --json lists all`] : [];
    const count = `${counted(all.length, 'time')} in ${counted(conversations, 'conversation')}`;
    return [`${id}  ${kind}, ${count}: ${title}`, ...indent([...latest.reverse(), ...more])];
  });
  const occurrences = candidates.flatMap((candidate) =>
    candidate.evidence.map(({ conversation, at, quote }) => ({
      conversation,
      at: isoTime(at),
      project: candidate.project,
      candidate: candidate.id,
      quote,
    })),
  );
  return { json: { evidence: occurrences }, text: headed('Evidence', lines) };
};

const commands: WhySection = (context, subject) => {
  const proofs = proofsOf(context, subject);
  const rows = proofs.map(({ outcome, at, conversation, command }) => [outcome, isoDate(at), conversation, command]);
  return {
    json: { commands: proofs.map((proof) => ({ ...proof, at: isoTime(proof.at) })) },
    text: headed(
      'Commands',
      rows.length > 0 ? table(['Outcome', 'Last', 'Conversation', 'Command'], rows).split('\n') : [],
    ),
  };
};

const attempts: WhySection = ({ db }, { verdicts }) => {
  const decided = verdicts.map(({ id, at, writer, outcome, skill, reason }) => ({
    at: isoTime(at),
    writer,
    outcome,
    skill,
    reason,
    attempts: attemptsBehind(db, id).map(({ text, gates }) => ({ text, gates })),
  }));
  const lines = decided.flatMap(({ at, writer, outcome, skill, reason, attempts: tries }) => [
    `${at.slice(0, 10)}  ${writer} writer: ${outcome}${skill ? ` (${skill})` : ''}${tries.length === 0 || outcome === 'revised' ? `: ${reason}` : ''}`,
    ...indent(tries.flatMap(({ gates }, index) => gateLines(gates, index + 1))),
  ]);
  return { json: { verdicts: decided }, text: headed('Gates', lines) };
};

/** The entries that shaped a skill, or that move a candidate, and the edits that bind the skill. */
const profile: WhySection = (context, { name = '', candidate }) => {
  const { db, paths } = context;
  const entries = entriesInForce(context);
  const active = new Set(entries.map(idOf));
  const shaping: (Shaping & { effect?: string })[] = candidate
    ? influencesOn(candidate, entries).map(({ entry, effect }) => ({ ...shapingOf(entry), effect }))
    : (ofSkills(db, paths.library, 'shaped_by').get(name) ?? []);
  const shown = shaping.map((each) => ({ ...each, forgotten: !active.has(each.id) }));
  const edit = ofSkills(db, paths.library, 'edit').get(name);
  const edits = edit && { removed: edit.removed.map(({ text }) => text), added: edit.added };
  const lines = [
    ...shown.map(
      (each) =>
        `${each.id}  ${describe(each)}${each.effect ? ` ${each.effect} it` : ''}${each.forgotten ? ' (since forgotten)' : ''}`,
    ),
    ...(edits
      ? [`Your edits bind it: ${counted(edits.removed.length, 'sentence')} removed, ${edits.added.length} added.`]
      : []),
  ];
  return { json: { profile: shown, edits }, text: headed('Profile', lines) };
};

const history: WhySection = ({ db, paths }, { name }) => {
  const entries = listJournal(db, paths.library).filter(({ skills }) => name && skills.includes(name));
  return {
    json: { history: entries.map(({ at, kind, summary, undone }) => ({ at: isoTime(at), kind, summary, undone })) },
    text: headed(
      'History',
      entries.map(({ at, summary, undone }) => `${isoDate(at)}  ${summary}${undone ? ' (undone)' : ''}`),
    ),
  };
};

const uses: WhySection = (context, { skill }) => {
  if (!skill) return { json: {}, text: '' };
  const stock = takeStock(context);
  const all = stock.usesOf(stock.skills.find(({ path }) => path === skill.path) ?? skill);
  const latest = all.toSorted((a, b) => b.at - a.at).slice(0, LATEST_SHOWN);
  return {
    json: { uses: all.map(({ conversation, at, via }) => ({ conversation, at: isoTime(at), via })) },
    text: [
      `Uses: ${all.length}`,
      ...indent(latest.map(({ at, conversation, via }) => `${isoDate(at)}  ${conversation}  ${via}`)),
    ].join('\n'),
  };
};

function gateLines(gates: Attempt['gates'], number: number): string[] {
  const passed = gates.filter(({ problems }) => problems.length === 0).map(({ gate }) => gate);
  const failed = gates.find(({ problems }) => problems.length > 0);
  const outcome = [passed.length > 0 && `passed ${passed.join(', ')}`, failed && `failed ${failed.gate}`];
  return [`Attempt ${number} ${outcome.filter(Boolean).join('; ')}`, ...indent(failed?.problems ?? [])];
}

function headed(heading: string, lines: string[]): string {
  return lines.length > 0 ? [`${heading}:`, ...indent(lines)].join('\n') : '';
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
