import { groupBy, sum } from '../../common/collections.js';
import { counted } from '../../common/text/cut.js';
import { sentences } from '../../common/text/sentences.js';
import type { Candidate } from '../../learn/candidates.js';
import { scanLogs } from '../../learn/scan.js';
import type { ReadSummary } from '../../logs/ingest.js';
import { findProject } from '../../logs/projects/find.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { table } from '../table.js';

const SHOWN_UNREADY = 10;
const SKIPPED_BECAUSE = {
  excluded: 'projects.exclude leaves their project out',
  waiting: 'their project waits for a yes (harvest init, or projects.include)',
  forgotten: 'they were forgotten',
};

export async function scan(context: Context, { options }: Input<{ all?: boolean; project?: string }>): Promise<Report> {
  const { read, conversations, candidates: all } = await scanLogs(context);
  const only = options.project && findProject(context, options.project).name;
  const candidates = all.filter(({ project }) => !only || project === only);
  if (conversations === 0) context.reporter.say(nothingFound(read));
  return {
    json: {
      read,
      candidates: candidates.map(summaryOf),
      jobs: jobsOf(candidates),
    },
    text() {
      if (conversations === 0) return describeFruitlessRead(read);
      return [describeRead(read), ...describeCandidates(candidates, options.all)].join('\n\n');
    },
  };
}

export function describeRead({
  files,
  bytes,
  conversations,
  prompts,
  commands,
  skippedLines,
  problems,
  skipped,
}: ReadSummary): string {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
  const news = [counted(conversations, 'new conversation'), counted(prompts, 'prompt'), counted(commands, 'command')];
  const lines = [
    files === 0 ? 'Nothing new in the logs.' : `Read ${size} in ${counted(files, 'file')}: ${news.join(', ')}.`,
  ];
  if (skippedLines > 0) lines.push(`Skipped ${counted(skippedLines, 'line')}: broken, or 64 MB or longer.`);
  if (problems.length > 0) lines.push(`Could not read ${counted(problems.length, 'file')}.`);
  for (const [reason, because] of Object.entries(SKIPPED_BECAUSE)) {
    const count = sum(skipped.filter((each) => each.reason === reason).map((each) => each.conversations));
    if (count > 0) lines.push(`Left out ${counted(count, 'conversation')}: ${because}.`);
  }
  return lines.join('\n');
}

/** After `nothingFound`, "nothing new" goes without saying. */
export function describeFruitlessRead(read: ReadSummary): string {
  return read.files + read.problems.length + read.skipped.length > 0 ? describeRead(read) : '';
}

export function nothingFound({ places, conversations }: ReadSummary): string {
  const cause = conversations > 0 ? ' that a person took part in (scripted runs teach nothing)' : '';
  return `No conversations found${cause}. Looked in:\n${places.map((place) => `  ${place}`).join('\n')}\nIf your logs are elsewhere, give --logs PATH.`;
}

export function summaryOf(candidate: Candidate): { steps: string[] } & Record<string, unknown> {
  const { id, kind, title, advice, errors, evidence, conversations, ready, whyNot, project, worth, foundBy, backtest } =
    candidate;
  const steps = [...sentences(advice), ...errors.map((error) => `Error: ${error}`)];
  const told = { advice, trigger: backtest?.trigger ?? candidate.trigger, stops: backtest?.stops ?? false };
  const counts = { occurrences: evidence.length, conversations };
  return {
    id,
    kind,
    title,
    steps,
    ...counts,
    ready,
    whyNot,
    project,
    worth,
    foundBy,
    ...told,
    coveredBy: coveredBy(candidate),
  };
}

function coveredBy({ place }: Candidate): string | undefined {
  return place?.state === 'rejected' || place?.state === 'removed' ? undefined : place?.skill;
}

/** What each skill is written from: a request with the lessons that hold only within it, or a project's small lessons. */
function jobsOf(candidates: Candidate[]): object[] {
  const ready = candidates.filter((candidate) => candidate.ready);
  const leads = new Map(ready.filter(({ kind }) => kind === 'request').map((lead) => [lead.id, lead]));
  const groups = groupBy(ready, ({ id, job = id, project }) => (leads.has(job) ? job : `lessons:${project ?? ''}`));
  return [...groups].map(([id, members]) => {
    const project = members[0]?.project ?? null;
    const title = leads.get(id)?.title ?? `Small lessons ${project ? `of ${project}` : 'for every project'}`;
    return {
      id,
      kind: leads.has(id) ? 'job' : 'lessons',
      project,
      title,
      candidates: members.map((member) => member.id),
    };
  });
}

function describeCandidates(candidates: Candidate[], showAll = false): string[] {
  if (candidates.length === 0) return ['Nothing repeats yet.'];
  const ready = candidates.filter((candidate) => candidate.ready);
  const others = candidates.filter((candidate) => !candidate.ready);
  const shown = showAll ? others : others.filter(({ hold }) => hold?.kind !== 'passed-over').slice(0, SHOWN_UNREADY);
  const list = (some: Candidate[]): string =>
    table(
      ['Id', 'Kind', 'Times', 'Convs', 'Project', 'What'],
      some.map((candidate) => {
        const { id, kind, evidence, conversations, project, title } = candidate;
        const skill = coveredBy(candidate);
        return [id, kind, evidence.length, conversations, project ?? '(all)', skill ? `[in ${skill}] ${title}` : title];
      }),
    );
  const hidden = others.length - shown.length;
  return [
    ready.length > 0 ? `Ready for a skill\n${list(ready)}` : 'Nothing is ready for a skill yet.',
    ...(shown.length > 0
      ? [`Not ready\n${list(shown)}${hidden > 0 ? `\n…and ${hidden} more: harvest scan --all` : ''}`]
      : []),
    `harvest why ID explains one.${ready.length > 0 ? ' harvest --now writes the skills.' : ' harvest draft ID writes one anyway.'}`,
  ];
}
