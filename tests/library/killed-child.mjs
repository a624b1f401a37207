// Usage: killed-child.mjs publish|curate TIME N. It dies by SIGKILL just before its Nth change to a skill or a project.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const [task, asOf, killAt] = process.argv.slice(2);
const { HARVEST_HOME } = process.env;
let changes = 0;
const die = () => ++changes === Number(killAt) && process.kill(process.pid, 'SIGKILL');

for (const name of ['mkdirSync', 'renameSync', 'symlinkSync', 'rmdirSync', 'unlinkSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    const changesNothing = name === 'mkdirSync' && fs.existsSync(path);
    const isState = String(path).startsWith(HARVEST_HOME) && !String(path).includes('/unpublished/');
    if (isState || changesNothing) return real(path, ...rest);
    die();
    const result = real(path, ...rest);
    // Between a rename and the journal's note of it.
    if (name === 'renameSync' && String(rest[0]).includes('one')) die();
    return result;
  };
}
syncBuiltinESMExports();

const { createContext } = await import('../../dist/store/context.js');
const context = await createContext({ env: process.env, asOf: Number(asOf) });
if (task === 'publish') {
  const { addSkill } = await import('../../dist/library/publish.js');
  await addSkill(context, {
    name: 'one',
    description: 'one.',
    body: 'Whole.',
    project: 'shop',
    job: 'one',
    kind: 'job',
  });
} else {
  const { curate } = await import('../../dist/runs/weekly.js');
  await curate(context, undefined);
}
