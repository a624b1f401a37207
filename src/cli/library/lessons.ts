import { agentVariable } from '../../common/agent.js';
import { groupBy, tally } from '../../common/collections.js';
import { UsageError } from '../../common/errors.js';
import { isInside } from '../../common/files.js';
import type { LessonLine } from '../../common/lesson.js';
import { code } from '../../common/markdown.js';
import { counted } from '../../common/text/cut.js';
import { hasWords } from '../../common/text/plain-words.js';
import { describeRecord } from '../../evaluate/outcomes/wording.js';
import { triggerMistakes, whatIsTold } from '../../hooks/told.js';
import { recoverLibrary } from '../../library/journal.js';
import { readLibrary } from '../../library/library.js';
import { findProject, keepProjectOf, projectOf } from '../../logs/projects/find.js';
import { type ListedLesson, listedLessons } from '../../runs/list-lessons.js';
import { type Moment, taughtLesson, teach } from '../../runs/remember.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { closed, printable } from './wording.js';

export async function lessons(
  context: Context,
  { args, options }: Input<{ project?: string; all?: boolean }>,
): Promise<Report> {
  await recoverLibrary(context);
  const library = readLibrary(context);
  const all = listedLessons(context, library);
  // A project that only another machine has logs of is known from its skills alone.
  const project =
    options.project &&
    (all.find((one) => one.project === options.project)?.project ?? findProject(context, options.project).name);
  const found = all.filter(
    (one) =>
      (!project || (one.project ?? project) === project) &&
      hasWords(
        [one.id, one.skill, one.text, ...one.errors, ...Object.values(one.trigger).slice(1).flat()].join('\n'),
        args,
      ),
  );
  const isShown = ({ status }: ListedLesson): boolean =>
    Boolean(options.all) || (status !== 'rejected' && status !== 'removed');
  const shown = found.filter(isShown);
  const problems = triggerMistakes(library);
  for (const problem of problems) context.reporter.say(problem);
  return {
    json: { lessons: shown.map(jsonOf), problems },
    text() {
      const hidden = found.length - shown.length;
      const counts = tally(shown.map(({ status }) => (status === 'silent' ? 'not told' : status))).map(
        ([status, count]) => `${count} ${status}`,
      );
      const none =
        args.length > 0
          ? 'No lesson has those words.'
          : `No lesson yet${project ? ` for ${project}` : ''}. harvest --now learns from your logs, and harvest remember "TEXT" teaches one.`;
      const end = [
        shown.length > 0
          ? `${counts.join(', ')}. harvest why ID shows the evidence, and harvest reject ID takes one out.`
          : none,
        ...(hidden > 0 ? [`${counted(hidden, 'lesson')} that you rejected or deleted: harvest lessons --all`] : []),
      ];
      const groups = [
        ...groupBy(shown, (one) => `${one.project ?? 'Every project'}${one.skill ? `: ${one.path ?? one.skill}` : ''}`),
      ];
      return [
        ...groups.map(([heading, own]) =>
          [heading, ...own.flatMap(describeLesson).map((line) => `  ${line}`)].join('\n'),
        ),
        end.join('\n'),
      ].join('\n\n');
    },
  };
}

export async function remember(
  context: Context,
  { args, options }: Input<Moment & { project?: string; everywhere?: boolean }>,
): Promise<Report> {
  const [here, text] = [process.cwd(), args.join(' ')];
  const variable = agentVariable(context.env);
  if (variable) {
    // Nothing is stored: the next run finds the call in the agent's log, and with it the evidence.
    const { id } = taughtLesson(context, text, projectOf(context, here), {});
    const lines = [
      `An agent ran this command (${variable} is set), so the lesson is only nominated, for this project.`,
      'It is published if the log bears it out and it passes the gates.',
      'To teach it at once, the person types /auto:remember TEXT, or runs this in a terminal of their own.',
    ];
    return { json: { id, status: 'nominated' }, text: () => lines.join('\n') };
  }
  if (
    !options.everywhere &&
    options.project === undefined &&
    isInside(context.paths.home, projectOf(context, here).folders[0] ?? here)
  )
    throw new UsageError(`${here} is no project's folder. Give --project NAME|FOLDER, or --everywhere.`);
  const project = options.everywhere
    ? null
    : options.project === undefined
      ? keepProjectOf(context, here)
      : findProject(context, options.project, { keep: true });
  const { line, skill } = await teach(context, taughtLesson(context, text, project, options));
  const telling = context.dryRun
    ? undefined
    : whatIsTold(context, readLibrary(context)).find(({ lesson }) => lesson.id === line.id);
  const why = telling?.why?.text;
  const stops = telling?.stops ?? line.stops;
  const lines = [
    `${describeMoment({ ...line, stops })}, in ${project?.name ?? 'every project'}.`,
    ...(why ? [`But it is not told now: ${why}.`] : []),
    `Remembered as ${line.id}, in ${telling?.lesson.skill.path ?? skill}`,
  ];
  const status = why ? 'silent' : 'told';
  return {
    json: { ...jsonOf({ ...line, stops, project: project?.name ?? null, skill, status, why, conversations: 0 }) },
    text: () => closed(context, lines),
  };
}

export function jsonOf(lesson: ListedLesson): object {
  const { trigger, errors } = lesson;
  return { ...lesson, trigger: trigger.kind === 'output' ? { ...trigger, errors } : trigger };
}

export function describeLesson(lesson: ListedLesson): string[] {
  const { id, text, author, status, why, conversations, record, stops, trigger } = lesson;
  const { calls = 0, failed = 0 } = (trigger.kind === 'command' && record?.backtest) || {};
  const proof = failed > 0 ? `, which failed ${failed} of ${counted(calls, 'time')}` : '';
  const since = stops && record?.stopped ? `; stopped it ${counted(record.stopped, 'time')} since` : '';
  const source =
    author === 'person' ? 'Yours' : conversations > 0 ? `From ${counted(conversations, 'conversation')}` : 'Harvested';
  const details = [
    status === 'told' ? `${describeMoment(lesson, proof + since)}${why ? `, but ${why}` : ''}.` : `Not told: ${why}`,
    `${source}${record?.told || record?.comparison?.after.conversations ? `; ${describeRecord({ ...record, stopped: 0 })}` : ''}.`,
  ];
  return [`${id}  ${text}`, ...details.map((line) => `${' '.repeat(id.length)}  ${line}`)].map(printable);
}

function describeMoment({ trigger, errors, stops, atStart }: LessonLine, proof = ''): string {
  const either = (texts: string[], mark = code): string => texts.map(mark).join(' or ');
  const quoted = (text: string): string => `"${text}"`;
  const printed = `a command prints ${either(errors, quoted)}`;
  const also = `${atStart ? '; also told at the start' : ''}${errors.length > 0 ? `; also told when ${printed}` : ''}`;
  switch (trigger.kind) {
    case 'command':
      return `${stops ? 'Stops' : 'Told before'} ${either(trigger.patterns)}${trigger.unless ? ` unless with ${either(trigger.unless)}` : ''}${proof}${also}`;
    case 'edit': {
      const needs = [trigger.needs?.command ?? [], trigger.needs?.file ?? []].flat();
      return `Told on reading or changing ${either(trigger.globs)}${stops ? `; stops a commit without ${either(needs)}` : ''}${also}`;
    }
    case 'prompt':
      return `Told when you say ${either(trigger.phrases, quoted)}${also}`;
    case 'output':
      return `Told when ${printed}`;
    case 'start':
      return `Told at the start of a conversation${also}`;
  }
}
