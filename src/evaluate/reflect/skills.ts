import { unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { skillResolver } from '../../curate/which-skill.js';
import { installedSkills } from '../../library/installed.js';
import { readLibrary } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { type BenchSkill, skillsOfProject } from '../bench/skills.js';
import { lexicalRouter } from '../route/lexical.js';

const MAX_LISTED = 20;
const MAX_OPENED = 3;

/** The skills that a review is shown: the suspect and those that were loaded in full, then the likeliest by name. */
export function skillsToShow(
  context: Context,
  project: string,
  episodes: Episode[],
  suspect?: string,
): { listed: BenchSkill[]; opened: BenchSkill[] } {
  const skills = skillsOfProject(context, project);
  const resolve = skillResolver(context, readLibrary(context).skills, installedSkills(context));
  const loaded = episodes
    .flatMap(({ steps }) => steps)
    .flatMap(
      (step) => (step.kind === 'skill' && step.outcome !== 'failed' && resolve({ ...step, project })?.name) || [],
    );
  const { ranking } = lexicalRouter(skills)(episodes.map(({ request }) => request).join('\n'));
  const byName = new Map(skills.map((skill) => [skill.name, skill]));
  const named = (names: (string | undefined)[]): BenchSkill[] =>
    unique(names).flatMap((name) => byName.get(name ?? '') ?? []);
  return {
    opened: named([suspect, ...loaded]).slice(0, MAX_OPENED),
    listed: named([suspect, ...loaded, ...ranking.map(({ name }) => name), ...byName.keys()]).slice(0, MAX_LISTED),
  };
}
