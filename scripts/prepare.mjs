// npm runs this for `npm ci`, `npm pack` and an install from git. It makes dist/, which is not committed.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (isLinkedGlobalInstallFromGit()) {
  // npm 12 wants --allow-git, and older versions let it pass.
  console.error('To install skill-harvester from git, run: npm install -g --install-links --allow-git=root <git url>');
  process.exit(1);
}
// The install that npm runs inside a git clone inherits -g, and so leaves out the compiler.
if (!existsSync('node_modules/.bin/tsc'))
  npm(['ci', '--include=dev', '--ignore-scripts', '--global=false', '--prefix=.']);
npm(['run', 'build']);

/**
 * Such an install would report success and leave `harvest` pointing into a deleted clone.
 * @returns {boolean}
 */
function isLinkedGlobalInstallFromGit() {
  const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_install_links: copies } = process.env;
  return Boolean(fromGit) && global === 'true' && copies !== 'true';
}

/**
 * Output goes to stderr, because stdout belongs to `npm pack --json`.
 * @param {string[]} args
 * @returns {void}
 */
function npm(args) {
  execFileSync('npm', args, { stdio: ['ignore', process.stderr, process.stderr] });
}
