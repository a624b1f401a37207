import { type Document, isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { unique } from '../../common/collections.js';
import { readTextIfPresent, writePrivate } from '../../common/files.js';
import type { Settings } from '../../store/settings/schema.js';
import type { FoundProject } from './discover.js';

export type NewProjects = NonNullable<Settings['projects']['new']>;

const HEADING = '# Settings for skill-harvester. "harvest init" edits this file and keeps your comments.\n';

export function newProjectsRule({ projects }: Settings): NewProjects {
  return projects.new ?? (projects.include.length > 0 ? 'ask' : 'include');
}

/** The settings with these ticks. Patterns that name none of the projects found stay as they are. */
export function withProjects(
  settings: Settings,
  found: FoundProject[],
  ticked: FoundProject[],
  rule: NewProjects,
): Settings {
  const { include, exclude } = settings.projects;
  const unticked = found.filter((project) => !ticked.includes(project));
  const without = (patterns: string[], projects: FoundProject[]): string[] =>
    patterns.filter((each) => !projects.some(({ name, patterns: own }) => each === name || own.includes(each)));
  const patternsOf = (projects: FoundProject[]): string[] => projects.flatMap(({ patterns }) => patterns);
  const kept = without(exclude, ticked);
  // A name that excluded two projects, of which one is now ticked, must go on excluding the other.
  const newlyOut = unticked.filter(
    ({ name, refusal }) => refusal !== 'excluded' || (exclude.includes(name) && !kept.includes(name)),
  );
  const projects = {
    ...settings.projects,
    include: unique([
      ...include.filter((each) => !patternsOf(unticked).includes(each)),
      ...(rule === 'ask' ? patternsOf(ticked) : []),
    ]),
    exclude: unique([...kept, ...patternsOf(newlyOut)]),
    new: rule,
  };
  return { ...settings, projects };
}

/** Writes what `init` asks about. Everything else in the file stays, comments included. */
export function saveChoices(configFile: string, { projects, logs }: Settings): void {
  const text = readTextIfPresent(configFile) ?? HEADING;
  const document: Document = parseDocument(text);
  const set = (section: string, key: string, value: string | string[] | undefined): void => {
    const current = document.getIn([section, key], true);
    if (!value?.length && !isSeq(current)) return;
    if (isSeq(current) && Array.isArray(value)) {
      const nodeOf = (item: string): unknown => current.items.find((node) => isScalar(node) && node.value === item);
      current.items = value.map((item) => nodeOf(item) ?? document.createNode(item));
      return;
    }
    const parent = document.getIn([section], true);
    if (!isMap(parent)) {
      const map = document.createNode({});
      // A section whose lines are all commented out is an empty value that carries those comments.
      if (isScalar(parent))
        map.commentBefore = [parent.commentBefore, parent.comment].filter(Boolean).join('\n') || null;
      if (!isMap(document.contents)) document.contents = document.createNode({});
      document.setIn([section], map);
    }
    document.setIn([section, key], value);
  };
  set('projects', 'new', projects.new);
  set('projects', 'include', projects.include);
  set('projects', 'exclude', projects.exclude);
  set('logs', 'share', logs.share);
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  writePrivate(configFile, text.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited);
}
