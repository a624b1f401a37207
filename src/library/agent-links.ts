import { join } from 'node:path';
import type { Context } from '../store/context.js';
import { getFact, setFact } from '../store/facts.js';
import type { LibrarySkill } from './library.js';
import { isFree, type Link, type LinkPlan, projectLinks, replaceLinks } from './links.js';
import { syncViews } from './opencode.js';

// Codex CLI, Gemini CLI and OpenCode all read `.agents/skills`, at home and in a repository, and follow links there.

const SWITCH = 'links for other agents';

export function setLinkingAgents({ db }: Context, isOn: boolean): void {
  setFact(db, SWITCH, isOn || undefined);
}

export function syncAgentLinks(context: Context, published: LibrarySkill[]): void {
  const isOn = context.paths.isDefaultLibrary && getFact(context.db, SWITCH);
  if (context.paths.isDefaultLibrary) syncViews(context, isOn ? published : [], '.agents');
  const plan = isOn ? agentLinks(context, published) : { links: [], unchecked: [] };
  for (const { message } of replaceLinks(context, plan, '.agents')) context.reporter.say(message);
}

/** The links that are due, and those whose place is taken by something of the person's. */
export function agentLinks(context: Context, published: LibrarySkill[]): LinkPlan & { taken: Link[] } {
  // Other agents would show a hidden skill to their model, and the built-in ones are written for Claude Code.
  const skills = published.filter(({ hidden, builtIn, problem }) => !hidden && !builtIn && !problem);
  const inProjects = projectLinks(context, skills, '.agents');
  const personal = skills
    .filter(({ project }) => project === null)
    .map(({ name, folder }) => {
      const path = join(context.paths.home, '.agents', 'skills', name);
      return { skill: name, path, target: folder, excludeFile: '', excluded: '' };
    });
  return {
    ...inProjects,
    links: [...inProjects.links, ...personal.filter((link) => isFree(context, link))],
    taken: personal.filter((link) => !isFree(context, link)),
  };
}
