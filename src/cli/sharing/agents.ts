import { counted } from '../../common/text/cut.js';
import { linkForAgents, unlinkFromAgents } from '../../runs/share/agents.js';
import type { Context } from '../../store/context.js';
import type { Report } from '../action.js';
import { closed } from '../library/wording.js';

export async function link(context: Context): Promise<Report> {
  const { links, failed, taken, problems } = await linkForAgents(context);
  const shown = (all: typeof links): object[] => all.map(({ skill, path }) => ({ skill, path }));
  const lines = [
    links.length > 0 ? 'Linked for Codex CLI, Gemini CLI and OpenCode:' : 'There is no skill to link yet.',
    ...links.map(({ path }) => `  ${path}`),
    ...taken.map(({ skill, path }) => `Left out ${skill}, since ${path} already exists.`),
    ...problems.map(({ message }) => message),
    'The links follow the library from now on. To stop: harvest unlink',
  ];
  return {
    json: { links: shown(links), taken: shown(taken), failed: shown(failed), problems },
    text: () => closed(context, lines),
    exitCode: failed.length > 0 ? 1 : 0,
  };
}

export async function unlink(context: Context): Promise<Report> {
  const removed = await unlinkFromAgents(context);
  const lines = [`Removed ${counted(removed.length, 'link')}. New skills are not linked for other agents.`];
  return { json: { removed }, text: () => closed(context, lines) };
}
