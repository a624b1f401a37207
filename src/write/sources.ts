import { unique } from '../common/collections.js';
import type { Episode } from '../common/events.js';
import { isInside } from '../common/files.js';
import { withoutPrivateText } from '../common/redact/private-text.js';
import { ownCasesFolder, readCaseFolder } from '../evaluate/cases/folder.js';
import { withoutValidation } from '../evaluate/cases/held-back.js';
import type { Candidate } from '../learn/mine/types.js';
import { loadEpisodes } from '../logs/load-episodes.js';
import { sendableTest } from '../logs/scope.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';

/** The episodes that candidates cite, by id. */
export function citedEpisodes(context: Context, candidates: Candidate[]): Map<string, Episode> {
  const occurrences = candidates.flatMap((candidate) => candidate.occurrences);
  const cited = new Set(occurrences.map(({ episode }) => episode));
  const episodes = loadEpisodes(context, unique(occurrences.map(({ conversation }) => conversation)));
  return new Map(episodes.filter(({ id }) => cited.has(id)).map((episode) => [episode.id, episode]));
}

/** Those of them that a model may be shown. Other agents' logs need the person's consent. */
export function sendableEpisodes(context: Context, episodes: Map<string, Episode>): Map<string, Episode> {
  const maySend = sendableTest(context);
  return new Map([...episodes].filter(([, { conversation }]) => maySend(conversation)));
}

/** For the evidence of a draft. A revision is not shown the prompts that validate its skill. */
export function writersScrubber(context: Context, revised: string | undefined): (text: string) => string {
  const scrub = scrubber(context);
  const cases = revised ? readCaseFolder(ownCasesFolder(context)).cases.filter(({ skill }) => skill === revised) : [];
  return (text) => withoutValidation(scrub(text), cases);
}

/** Stored text is relative to its own project, but may still name another checkout or a log. This takes those out. */
export function scrubber(context: Context): (text: string) => string {
  const { home } = context.paths;
  const roots = listProjects(context.db)
    .flatMap(({ folders }) => folders)
    .flatMap((folder) => [
      folder,
      isInside(folder, home) ? `~${folder.slice(home.length)}` : withoutPrivateText(folder),
    ])
    .filter((root) => /^~?\/.|^[a-z]:/i.test(root) && root !== '/tmp');
  const longestFirst = unique(roots).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((root) => root.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const root = new RegExp(`(?<![\\w.~/-])(?:${escaped.join('|') || '(?!)'})(?![\\w.-])`, 'g');
  return (text) =>
    withoutPrivateText(text.replace(root, '.').replace(/[^\s"'`]{0,200}\/\.claude\/projects\/[^\s"'`\\]*/g, '<log>'));
}
