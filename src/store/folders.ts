import { unique } from '../common/collections.js';
import type { Database } from './database.js';

export interface FolderClues {
  path: string;
  /** As last revised; empty for a new folder. */
  project: string;
  /** What its repository showed when it was last there to ask. */
  git?: { main: string; remote?: string };
  conversations: number;
  firstSeen: number;
  /** From the logs: where it pushed to, what it edited, and whether git worked at its top. */
  remotes: string[];
  files: string[];
  usesGit: boolean;
}

export function noteFolder(db: Database, path: string, git: FolderClues['git']): void {
  db.run(
    `INSERT INTO folders (path, project, git) VALUES (?, '', ?)
     ON CONFLICT DO UPDATE SET git = coalesce(excluded.git, git)`,
    path,
    git && JSON.stringify({ main: git.main, remote: git.remote }),
  );
}

export function folderClues(db: Database): FolderClues[] {
  const eventsHere = `FROM conversations c CROSS JOIN events e ON e.conversation = c.key WHERE c.folder = f.path`;
  const rows = db.all<{ clues: string; kept: string | null }>(
    `SELECT f.clues AS kept, json_patch('{}', json_object('path', f.path, 'project', f.project, 'git', json(f.git),
       'conversations', count(*), 'firstSeen', min(started_at),
       'remotes', json((SELECT json_group_array(DISTINCT data ->> 'remote') ${eventsHere}
                        AND kind = 'command' AND instr(data, '"remote":'))),
       'files', json((SELECT json_group_array(DISTINCT data ->> 'path') ${eventsHere} AND kind = 'edit')),
       'usesGit', EXISTS (SELECT 1 ${eventsHere} AND kind = 'command' AND data LIKE '{"command":"git %'
                          AND data ->> 'outcome' = 'ok' AND data ->> 'cwd' IS NULL AND data NOT LIKE '%git -C%'
                          AND data NOT LIKE '%git clone%'))) AS clues
     FROM folders f JOIN conversations ON folder = f.path GROUP BY f.path`,
  );
  return rows.map(({ clues, kept }) => (kept ? withKept(JSON.parse(clues), JSON.parse(kept)) : JSON.parse(clues)));
}

/** `kept` is what events showed that have since been pruned. */
function withKept(clues: FolderClues, kept: Pick<FolderClues, 'remotes' | 'files' | 'usesGit'>): FolderClues {
  return {
    ...clues,
    remotes: unique([...kept.remotes, ...clues.remotes]),
    files: unique([...kept.files, ...clues.files]),
    usesGit: kept.usesGit || clues.usesGit,
  };
}

export function projectOfFolders(db: Database): Map<string, string> {
  const rows = db.all<{ path: string; project: string }>('SELECT path, project FROM folders');
  return new Map(rows.map(({ path, project }) => [path, project]));
}

export function setProjects(db: Database, projects: Map<string, string>): void {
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
