import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { execa } from 'execa';
import { unique } from '../../common/collections.js';
import { HarvestError } from '../../common/errors.js';
import { holdsName, type PrivateName, withPlainStandIns, withStandIns } from '../../common/private-names.js';
import { cut } from '../../common/text/cut.js';
import { plainWords, wordSet } from '../../common/text/plain-words.js';
import { bindingsFor } from '../../learn/profile/bindings.js';
import { scrubber } from '../../learn/scrub.js';
import { SKILL_FILE } from '../../library/folder.js';
import { lessonsIn } from '../../library/lesson-lines.js';
import { parseTagged, renderTag, withoutTags } from '../../library/lesson-tag.js';
import { type LibrarySkill, requireReadable } from '../../library/library.js';
import { projectKeys } from '../../library/project-key.js';
import { secretsIn } from '../../library/secrets.js';
import { HIDING_KEY, type ProjectKey, renderSkillFile } from '../../library/skill-file.js';
import type { Context } from '../../store/context.js';
import { eventsOfKind, listConversations, listProjects } from '../../store/conversations.js';
import { quotationsIn, withoutEvidence, withoutQuotedItems } from './evidence.js';

export interface CleanFile {
  /** Relative to the skill's folder. */
  path: string;
  before: string;
  after: string;
  isExecutable: boolean;
}

/** A skill as others may see it. */
export interface CleanSkill {
  /** Its SKILL.md first. */
  files: CleanFile[];
  key?: ProjectKey;
  hasLessons: boolean;
  /** Files that cannot be checked: links, dot-files, and what is not text. */
  unchecked: string[];
  /** What the person should look at before committing it. */
  notes: string[];
}

const MAX_FILE_BYTES = 1_000_000;
const OUR_KEYS = /^(?:metadata|author|status|created|pinned)$/i;
const TAGS = /(<!--\s*lesson\s.*?-->)/i;
const ID_LIKE = /[\w-]{8,}/g;

/** Logins that are nobody's name, and that a skill may well use as words. */
const IMPERSONAL = wordSet(`root admin administrator user users home dev developer test tester ubuntu debian node runner
  vscode codespace docker git app work main guest default build deploy ec2-user shared local`);

/** `keepQuotes` keeps the sentences of the person's that a skill lists as rules, and `stops` a lesson's power to stop. */
export async function cleanerFor(
  context: Context,
  { keepQuotes, stops }: { keepQuotes?: boolean; stops?: boolean },
): Promise<(skill: LibrarySkill) => CleanSkill> {
  const { db, paths } = context;
  const names = [...bindingsFor(context).names, ...(await ownNames(context))];
  const scrub = scrubber(context);
  const ids = new Set(listConversations(db).map(({ id }) => id));
  const typed = eventsOfKind(db, 'prompt').map(({ text }) => plainWords(text));
  const isTyped = (quote: string): boolean => typed.some((prompt) => prompt.includes(quote));
  const withoutTraces = (text: string): string =>
    scrub(text)
      .replaceAll(`${paths.home}/`, paths.home.length > 1 ? '~/' : '/')
      .replace(ID_LIKE, (word) => (ids.has(word) ? 'a conversation' : word));
  const cleanText = (text: string): string => withStandIns(withoutTraces(text), names);
  // Value by value, since a replacement could run over a closing quote.
  const cleanTag = (source: string, mayStop: boolean): string => {
    const { tag } = parseTagged(source);
    if (!tag) return cleanText(source);
    const cleaned = JSON.parse(JSON.stringify(tag), (key, value) =>
      typeof value === 'string' && !/^(?:id|kind|author)$/.test(key) ? cleanText(value) : value,
    );
    const wanted = { ...cleaned, stops: tag.stops && mayStop };
    return JSON.stringify(wanted) === JSON.stringify(tag) ? source : renderTag(wanted);
  };
  const clean = (text: string, mayStop = true): string =>
    text
      .split(TAGS)
      .map((part, index) => (index % 2 ? cleanTag(part, mayStop) : cleanText(part)))
      .join('');
  const keys = projectKeys(context);
  const plain = (value: unknown): unknown =>
    JSON.parse(JSON.stringify(value ?? null), (_key, each) =>
      typeof each === 'string' ? withPlainStandIns(withoutTraces(each), names) : each,
    );

  return (skill) => {
    requireReadable(skill);
    const { texts, unchecked } = sideFilesOf(skill);
    const named = [skill.name, ...texts.map(({ path }) => path)].find((path) =>
      names.some(({ text }) => holdsName(path, text)),
    );
    if (named)
      throw new HarvestError(`The name of ${named}, in ${skill.folder}, holds a private name. Rename it and retry.`);

    const kept = Object.entries(skill.frontmatter).filter(
      ([key]) => !OUR_KEYS.test(key) && !(key === HIDING_KEY && skill.record?.hiddenForRoom),
    );
    const key = skill.key ? keys.masked(skill.key) : skill.project === null ? undefined : keys.keyOf(skill.project);
    const metadata = { ...(skill.kind === 'lessons' && { kind: skill.kind }), ...key };
    const frontmatter = {
      ...(plain(Object.fromEntries(kept)) as object),
      name: skill.name,
      ...(Object.keys(metadata).length > 0 && { metadata }),
    };
    const plainBody = withoutEvidence(skill.body);
    const { body: told, dropped } = keepQuotes
      ? { body: plainBody, dropped: [] }
      : withoutQuotedItems(plainBody, isTyped);
    const after = renderSkillFile(frontmatter, clean(told, Boolean(stops)));
    const sides = texts.map((file) => ({ ...file, after: clean(file.before) }));
    const changed = [
      ...(clean(told) === told ? [] : [SKILL_FILE]),
      ...sides.flatMap(({ path, before, after }) => (before === after ? [] : path)),
    ];
    const quotations = unique(quotationsIn(withoutTags(clean(told)), isTyped));
    return {
      files: [{ path: basename(skill.path), before: skill.text, after, isExecutable: false }, ...sides],
      key,
      hasLessons: lessonsIn(skill).lessons.length > 0,
      unchecked,
      notes: [
        ...secretsIn(skill).map((place) => `${place} holds a secret, which was left out. Take it out there too.`),
        ...changed.map(
          (path) => `${skill.name}/${path}: a name, path or secret was replaced. Check that it still works.`,
        ),
        ...dropped.map((quote) => `${skill.name}: left out your words "${cut(quote, 70)}" (--keep-quotes keeps them).`),
        ...quotations.map((quote) => `${skill.name} gives a step in your own words: "${cut(quote, 70)}"`),
      ],
    };
  };
}

function sideFilesOf({ folder, path: own }: LibrarySkill): { texts: Omit<CleanFile, 'after'>[]; unchecked: string[] } {
  const found: ReturnType<typeof sideFilesOf> = { texts: [], unchecked: [] };
  const visit = (parents: string[]): void => {
    for (const name of readdirSync(join(folder, ...parents)).sort()) {
      const path = [...parents, name].join(sep);
      const file = join(folder, path);
      const stats = lstatSync(file);
      const isHidden = name.startsWith('.') || name === 'node_modules';
      if (file === own || name === '.DS_Store') continue;
      if (stats.isDirectory() && !isHidden) {
        visit([...parents, name]);
        continue;
      }
      const bytes = !isHidden && stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
      if (!bytes || !isUtf8(bytes) || bytes.includes(0)) found.unchecked.push(path);
      else found.texts.push({ path, before: bytes.toString(), isExecutable: (stats.mode & 0o100) !== 0 });
    }
  };
  visit([]);
  return found;
}

/** What the person is called: by git, by this machine, and by the machines that the logs came from. */
async function ownNames({ env, paths, db }: Context): Promise<PrivateName[]> {
  // Without git, or without a name there, this prints nothing.
  const { stdout } = await execa('git', ['config', '--global', 'user.name'], {
    env,
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
  });
  const projects = listProjects(db);
  const logins = projects.flatMap(({ folders }) =>
    folders.map((path) => /[\\/](?:Users|home)[\\/]([^\\/]+)/.exec(path)?.[1]),
  );
  return unique([stdout?.trim(), env.USER, basename(paths.home), ...logins]).flatMap((text) =>
    text && text.length > 2 && !IMPERSONAL.has(text.toLowerCase()) ? [{ text, standIn: '<user>' }] : [],
  );
}
