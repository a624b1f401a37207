import { compareText, groupBy } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { nominationsIn } from './nominations.js';
import { episodeShare, type Found, inOrder, worthOf } from './pattern.js';
import { toolPitfalls } from './pitfalls/agent-tools.js';
import { commandPitfalls } from './pitfalls/commands.js';
import { commitHookPitfall } from './pitfalls/commit-hook.js';
import { failuresIn } from './pitfalls/failures.js';
import { withOtherScripts } from './requests/clauses.js';
import { type LooseClause, repeatedPhrases } from './requests/phrases.js';
import { requestsIn } from './requests/requests.js';
import type { Pattern } from './types.js';
import { worksOf } from './work/work.js';
import { commandWorkflows, EASY_PROBE } from './workflows/commands.js';
import { fileSets } from './workflows/file-sets.js';
import { skillChains } from './workflows/skill-chains.js';

/** What counting finds in one project. Plain data, so that it can be kept until the project's episodes change. */
export interface ProjectFindings {
  project: string;
  newest: number;
  findings: Found[];
  loose: LooseClause[];
}

const SAME_THING = 0.5;
// A rarer pitfall or correction would hide a workflow that is ready.
const STANDS_ALONE = 6;

export function mineProject(project: string, episodes: Episode[], ownSkills: ReadonlySet<string>): ProjectFindings {
  const works = worksOf(episodes, ownSkills);
  const failures = failuresIn(works);
  const pitfalls = [...commandPitfalls(failures, works), ...commitHookPitfall(failures, works), ...toolPitfalls(works)];
  const { requests, loose } = requestsIn(works);
  const procedures = commandWorkflows(works);
  const sets = fileSets(works).filter((set) => !procedures.some((procedure) => isPartOf(set, procedure)));
  const workflows = [...procedures, ...sets, ...skillChains(works)];
  const distinct = workflows.filter((workflow) => !foldInto(workflow, [...requests, ...pitfalls]));
  return {
    project,
    newest: episodes.reduce((newest, { at }) => Math.max(newest, at), 0),
    findings: [...pitfalls, ...requests, ...distinct, ...nominationsIn(works)],
    loose,
  };
}

/** Counts across projects what is particular to none, and ranks everything, best first. */
export function combineProjects(projects: ProjectFindings[]): Pattern[] {
  const newest = new Map(projects.map((each) => [each.project, each.newest]));
  const all = projects.flatMap(({ findings }) => findings);
  const counted = [
    ...all.filter(({ portableAs }) => !portableAs),
    ...acrossProjects(all.filter(({ portableAs }) => portableAs)),
  ];
  for (const phrase of repeatedPhrases(projects.flatMap(({ loose }) => loose))) {
    const twin = counted.find((other) => isWordingOf(phrase, other));
    if (!twin) counted.push(phrase);
    else if (twin.phrases.length === 0) twin.phrases = phrase.phrases;
  }
  return counted
    .filter(({ occurrences, foundBy }) => occurrences.length > 1 || foundBy !== 'counting')
    .map((finding) => {
      const { saves, keys, portableAs, ...pattern } = finding;
      return { ...pattern, worth: worthOf(finding, (project) => newest.get(project) ?? 0) };
    })
    .sort((a, b) => b.worth - a.worth || compareText(a.title, b.title));
}

/**
 * A workflow that is a request's answer or a pitfall's cure is that candidate. A request then counts its episodes too.
 * Files that are seldom asked for by name stay a workflow, and the request gives way.
 */
function foldInto(workflow: Found, others: Found[]): boolean {
  const [anchor = ''] = workflow.keys;
  const host = others.find((other) => {
    if (other.objection) return false;
    if (isCureOf(workflow, other)) return true;
    if (!(other.keys.includes(anchor) || workflow.keys.includes(other.keys[0] ?? ''))) return false;
    const share = episodeShare(workflow.occurrences, other.occurrences);
    return other.keys[0] === anchor ? share >= SAME_THING / 2 : share >= SAME_THING;
  });
  if (!host) return false;
  if (workflow.commands.length === 0) {
    const isSeldomAsked = host.kind !== 'pitfall' && 3 * host.occurrences.length < 2 * workflow.occurrences.length;
    if (isSeldomAsked) host.objection = `It is part of: ${workflow.title}`;
    return !isSeldomAsked;
  }
  // Running the cure unprompted is the opposite of meeting the failure again, so it is not counted as that.
  if (host.kind !== 'request') return host.occurrences.length >= Math.min(STANDS_ALONE, workflow.occurrences.length);
  host.occurrences = inOrder([...host.occurrences, ...workflow.occurrences]);
  host.phrases = withOtherScripts(host.phrases, workflow.phrases);
  if (workflow.objection !== EASY_PROBE) host.objection = workflow.objection;
  return true;
}

function isPartOf({ files, occurrences }: Found, procedure: Found): boolean {
  const hasFiles = !procedure.objection && files.every((file) => procedure.files.includes(file));
  return hasFiles && episodeShare(occurrences, procedure.occurrences) >= 0.7;
}

function isCureOf(workflow: Found, { kind, occurrences }: Found): boolean {
  const cures = new Set(kind === 'pitfall' ? occurrences.map(({ events }) => events[1]) : []);
  const curing = workflow.occurrences.filter(({ events }) => cures.has(events[0] ?? ''));
  return curing.length >= SAME_THING * workflow.occurrences.length;
}

function acrossProjects(findings: Found[]): Found[] {
  return [...groupBy(findings, ({ portableAs }) => portableAs).values()].map((same) => {
    const [best] = same.toSorted((a, b) => b.occurrences.length - a.occurrences.length) as [Found];
    return { ...best, project: null, occurrences: inOrder(same.flatMap(({ occurrences }) => occurrences)) };
  });
}

/** Another sentence of the same prompts, or the words that ask for a workflow. */
function isWordingOf(phrase: Found, other: Found): boolean {
  if (other.kind === 'pitfall' || other.objection) return false;
  // A correction stands alone, unless it comes in nearly all of the other's prompts.
  const needed = phrase.kind === 'correction' && other.kind !== 'correction' ? 0.6 : 0.4;
  const isSaidWith = phrase.kind !== 'correction' || other.kind !== 'workflow';
  return (
    isSaidWith &&
    episodeShare(phrase.occurrences, other.occurrences) >= 0.7 &&
    episodeShare(other.occurrences, phrase.occurrences) >= needed
  );
}
