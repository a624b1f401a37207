import { existsSync } from 'node:fs';
import { UsageError } from '../../common/errors.js';
import { agentLinks, setLinkingAgents } from '../../library/agent-links.js';
import { withLibrary } from '../../library/journal.js';
import { isPublished } from '../../library/library.js';
import { type Link, type LinkProblem, removeLinks } from '../../library/links.js';
import type { Context } from '../../store/context.js';

/** From now on, every change to the library also updates other agents' folders. */
export async function linkForAgents(
  context: Context,
): Promise<{ links: Link[]; failed: Link[]; taken: Link[]; problems: LinkProblem[] }> {
  requireDefaultLibrary(context);
  const { links, taken, problems } = await withLibrary(context, (_commit, { skills }) => {
    setLinkingAgents(context, true);
    return agentLinks(context, skills.filter(isPublished));
  });
  const isMade = ({ path }: Link): boolean => context.dryRun || existsSync(path);
  return { links: links.filter(isMade), failed: links.filter((link) => !isMade(link)), taken, problems };
}

/** Gives the paths of the links that it removes. */
export function unlinkFromAgents(context: Context): Promise<string[]> {
  requireDefaultLibrary(context);
  setLinkingAgents(context, false);
  return removeLinks(context, ['.agents']);
}

function requireDefaultLibrary({ paths }: Context): void {
  if (!paths.isDefaultLibrary) throw new UsageError('Only the default library makes links. Leave out --library.');
}
