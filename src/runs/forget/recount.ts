import type { Episode } from '../../common/events.js';
import { inheritIds } from '../../learn/mine/identity.js';
import { combineProjects, mineProject, type ProjectFindings } from '../../learn/mine/mine.js';
import { judge } from '../../learn/mine/readiness.js';
import type { Candidate } from '../../learn/mine/types.js';
import { ownSkillNames } from '../../learn/scan.js';
import type { Context } from '../../store/context.js';

/**
 * An episode that no candidate cites can still shape one, as the step before it or as the ordinary work that it
 * stands out from. So what pruning would do is found out by counting again.
 */
export class Recount {
  readonly candidates: Candidate[];
  readonly #context: Context;
  readonly #ownSkills: Set<string>;
  readonly #episodes: Map<string, Episode[]>;
  #findings: Map<string, ProjectFindings>;

  constructor(context: Context, episodesByProject: Map<string, Episode[]>) {
    this.#context = context;
    this.#ownSkills = new Set(ownSkillNames(context));
    this.#episodes = new Map(episodesByProject);
    this.#findings = new Map(
      [...episodesByProject].map(([name, own]) => [name, mineProject(name, own, this.#ownSkills)]),
    );
    this.candidates = this.#count(this.#findings, []);
  }

  /** Leaves these episodes out from now on, unless a candidate would suffer or a new one would become ready. */
  tryWithout(project: string, episodes: Episode[]): boolean {
    const gone = new Set(episodes);
    const left = (this.#episodes.get(project) ?? []).filter((episode) => !gone.has(episode));
    const findings = new Map(this.#findings).set(project, mineProject(project, left, this.#ownSkills));
    const after = new Map(this.#count(findings, this.candidates).map((candidate) => [candidate.id, candidate]));
    const readyAfter = [...after.values()].filter(({ ready }) => ready).length;
    const isHarmless =
      readyAfter === this.candidates.filter(({ ready }) => ready).length &&
      this.candidates.every((before) => isUnharmed(before, after.get(before.id)));
    if (!isHarmless) return false;
    this.#episodes.set(project, left);
    this.#findings = findings;
    return true;
  }

  #count(findings: Map<string, ProjectFindings>, earlier: Candidate[]): Candidate[] {
    const patterns = inheritIds(combineProjects([...findings.values()]), earlier);
    return patterns.map((pattern) => judge(pattern, this.#context.settings.mining, []));
  }
}

function isUnharmed(before: Candidate, after: Candidate | undefined): boolean {
  if (after?.ready !== before.ready) return false;
  const episodes = new Set(after.occurrences.map(({ episode }) => episode));
  return before.occurrences.every(({ episode }) => episodes.has(episode)) && teachingOf(after) === teachingOf(before);
}

function teachingOf({ title, lesson }: Candidate): string {
  return `${title}\n${lesson}`;
}
