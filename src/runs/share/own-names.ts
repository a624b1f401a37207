import { basename } from 'node:path';
import { execa } from 'execa';
import { unique } from '../../common/collections.js';
import type { PrivateName } from '../../common/private-names.js';
import { wordSet } from '../../common/text/word-set.js';
import type { Context } from '../../store/context.js';
import { listProjects } from '../../store/conversations.js';

/** Logins that are nobody's name, and that a skill may well use as words. */
const IMPERSONAL = wordSet(`root admin administrator user users home dev developer test tester ubuntu debian node runner
  vscode codespace docker git app work main guest default build deploy ec2-user shared local`);

/** What the person is called: by git, by this machine, and by the machines that the logs came from. */
export async function ownNames({ env, paths, db }: Context): Promise<PrivateName[]> {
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
