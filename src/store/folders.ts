import { groupBy, unique } from '../common/collections.js';
import type { Checkout } from '../common/git.js';
import { END_OF_TIME, LISTED, queryJson } from './conversations.js';
import type { Database } from './database.js';

export interface StoredFolder {
  path: string;
  /** As last revised; empty for a new folder. */
  project: string;
  /** What its repository showed when it was last there to ask. */
  git?: Omit<Checkout, 'root'>;
}

export interface FolderClues extends StoredFolder {
  conversations: number;
  firstSeen: number;
  /** From the logs: where it pushed to, what it edited, and whether git worked at its top. */
  remotes: string[];
  files: string[];
  usesGit: boolean;
}

type Logged = Pick<FolderClues, 'remotes' | 'files' | 'usesGit'>;

const NO_CLUES: Logged = { remotes: [], files: [], usesGit: false };
/** Enough to know a repository again by the files that were edited in it. */
const FILES_KEPT = 500;

/** A folder that is `kept` stays known without any conversation. */
export function noteFolder(db: Database, path: string, git: StoredFolder['git'], kept = false): void {
  db.run(
    `INSERT INTO folders (path, project, git, kept) VALUES (?, '', ?, ?)
     ON CONFLICT DO UPDATE SET git = coalesce(excluded.git, git), kept = max(kept, excluded.kept)`,
    ...[path, git && JSON.stringify({ ...git, root: undefined }), kept],
  );
}

export function storedFolders(db: Database): StoredFolder[] {
  return db
    .all<{ path: string; project: string; git: string | null }>('SELECT path, project, git FROM folders')
    .map(({ path, project, git }) => ({ path, project, git: git ? JSON.parse(git) : undefined }));
}

export function folderClues(db: Database): FolderClues[] {
  return queryJson<FolderClues>(
    db,
    `SELECT json_group_array(json(row)) AS json FROM (
       SELECT json_patch(coalesce(clues, ?), json_object('path', path, 'project', project, 'git', json(git),
         'conversations', count(key), 'firstSeen', coalesce(min(started_at), ?))) AS row
       FROM folders LEFT JOIN conversations ON folder = path GROUP BY path HAVING count(key) OR kept)`,
    JSON.stringify(NO_CLUES),
    END_OF_TIME,
  );
}

/** Adds what the conversations that have changed show to their folders' clues, which outlast pruning. */
export function gatherClues(db: Database): void {
  const own = 'FROM events WHERE conversation = key';
  const changed = queryJson<Logged & { folder: string }>(
    db,
    `SELECT json_group_array(json_object('folder', folder,
       'remotes', json((SELECT json_group_array(DISTINCT data ->> 'remote') ${own}
                        AND kind = 'command' AND instr(data, '"remote":'))),
       'files', json((SELECT json_group_array(DISTINCT data ->> 'path') ${own} AND kind = 'edit')),
       'usesGit', EXISTS (SELECT 1 ${own} AND kind = 'command' AND data LIKE '%"command":"git %'
                          AND data ->> 'outcome' = 'ok' AND data ->> 'cwd' IS NULL AND data NOT LIKE '%git -C%'
                          AND data NOT LIKE '%git clone%'))) AS json
     FROM conversations WHERE clues_revision != revision`,
  );
  for (const [folder, fresh] of groupBy(changed, ({ folder }) => folder)) {
    const kept = db.get<{ clues: string | null }>('SELECT clues FROM folders WHERE path = ?', folder)?.clues;
    const all: Logged[] = [...fresh, kept ? JSON.parse(kept) : NO_CLUES];
    const clues: Logged = {
      remotes: unique(all.flatMap(({ remotes }) => remotes)),
      files: unique(all.flatMap(({ files }) => files.flatMap(deepPath))).slice(0, FILES_KEPT),
      usesGit: all.some(({ usesGit }) => usesGit),
    };
    db.run('UPDATE folders SET clues = ? WHERE path = ?', JSON.stringify(clues), folder);
  }
  db.run('UPDATE conversations SET clues_revision = revision WHERE clues_revision != revision');
}

/** After events were erased: the clues of these folders are gathered afresh from what is left. */
export function resetClues(db: Database, folders: string[]): void {
  const paths = JSON.stringify(folders);
  db.run(`UPDATE folders SET clues = NULL WHERE path IN ${LISTED}`, paths);
  db.run(`UPDATE conversations SET clues_revision = -1 WHERE folder IN ${LISTED}`, paths);
}

/** Shallow paths such as src/index.ts are in every project. */
function deepPath(path: string): string[] {
  const parts = path.split(/[/\\]/);
  return parts.length > 2 && !/^(?:[~/\\]|[a-z]:)/i.test(path) ? [parts.join('/')] : [];
}

/** Folders that are not among `projects` go. */
export function setProjects(db: Database, projects: Map<string, string>): void {
  db.run(`DELETE FROM folders WHERE path NOT IN ${LISTED}`, JSON.stringify([...projects.keys()]));
  db.run(
    `UPDATE folders SET project = chosen.value FROM json_each(?) AS chosen
     WHERE folders.path = chosen.key AND project != chosen.value`,
    JSON.stringify(Object.fromEntries(projects)),
  );
}

/** Each folder of a project, and the main checkout of each that is a worktree. */
export function placesOfProjects(db: Database): { path: string; project: string }[] {
  return db.all(
    `SELECT path, project FROM folders WHERE path != ''
     UNION SELECT git ->> 'main', project FROM folders WHERE git ->> 'main' NOT IN (SELECT path FROM folders)`,
  );
}
