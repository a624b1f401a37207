import { compareText, groupBy } from '../collections.js';
import { nominationsIn } from './nominations.js';
import { episodeShare, type Found, inOrder, worthOf } from './pattern.js';
import { toolPitfalls } from './pitfalls/agent-tools.js';
import { commandPitfalls } from './pitfalls/commands.js';
import { commitHookPitfall } from './pitfalls/commit-hook.js';
import { failuresIn } from './pitfalls/failures.js';
import { type LooseClause, repeatedPhrases } from './requests/phrases.js';
import { requestsIn } from './requests/requests.js';
import type { Episode, Pattern } from './types.js';
import { worksOf } from './work/work.js';
import { commandWorkflows } from './workflows/commands.js';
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

export function mineProject(project: string, episodes: Episode[], ownSkills: ReadonlySet<string>): ProjectFindings {
  const works = worksOf(episodes, ownSkills);
  const failures = failuresIn(works);
  const pitfalls = [...commandPitfalls(failures, works), ...commitHookPitfall(failures, works), ...toolPitfalls(works)];
  const { requests, loose } = requestsIn(works);
  const workflows = [...commandWorkflows(works), ...fileSets(works), ...skillChains(works)];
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

/** A workflow that is a request's answer or a pitfall's cure is that candidate. A request then counts its episodes too. */
function foldInto(workflow: Found, others: Found[]): boolean {
  const [anchor = ''] = workflow.keys;
  const host = others.find((other) => {
    if (other.objection || !(other.keys.includes(anchor) || workflow.keys.includes(other.keys[0] ?? ''))) return false;
    const share = episodeShare(workflow.occurrences, other.occurrences);
    return other.keys[0] === anchor ? share >= SAME_THING / 2 : share >= SAME_THING;
  });
  if (!host) return false;
  // Running the cure unprompted is the opposite of meeting the failure again.
  if (host.kind !== 'request') return true;
  if (workflow.commands.length > 0) host.occurrences = inOrder([...host.occurrences, ...workflow.occurrences]);
  if (workflow.commands.length > 0) host.objection = workflow.objection;
  return true;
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
