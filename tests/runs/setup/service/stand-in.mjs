// Stands in for systemctl and launchctl. It reads the service file with parsers that share nothing with ours, and
// starts the file's exact command with the file's environment and no other.
import { execFileSync, spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const { HOME } = process.env;
const args = process.argv.slice(2);
const pidFile = `${HOME}/service.pid`;
appendFileSync(`${HOME}/calls`, `${args.join(' ')}\n`);

if (args.includes('bootstrap')) start(readPlist(args.at(-1)));
else if (args.includes('--now') && args.includes('enable'))
  start(readUnit(`${HOME}/.config/systemd/user/${args.at(-1)}`));
else if (args.includes('bootout') || args.includes('disable')) {
  if (!existsSync(pidFile)) process.exit(3);
  const pid = Number(readFileSync(pidFile, 'utf8'));
  rmSync(pidFile);
  process.kill(pid);
}

function start({ command: [program, ...rest], env }) {
  const child = spawn(program, rest, { env, cwd: '/', detached: true, stdio: 'ignore' });
  writeFileSync(pidFile, String(child.pid));
  child.unref();
}

function readPlist(file) {
  const script = 'import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], "rb"))))';
  const plist = JSON.parse(execFileSync('/usr/bin/python3', ['-c', script, file], { encoding: 'utf8' }));
  return { command: plist.ProgramArguments, env: plist.EnvironmentVariables };
}

// As systemd.syntax(7) and systemd.service(5) have it: a specifier or variable left unescaped is replaced.
function readUnit(file) {
  const lines = readFileSync(file, 'utf8').split('\n');
  const wordsOf = (key) =>
    lines
      .filter((line) => line.startsWith(`${key}=`))
      .flatMap((line) => line.slice(key.length + 1).match(/"(?:\\.|[^"\\])*"|\S+/g))
      .map((word) => word.replace(/^"(.*)"$/, '$1').replace(/\\(.)/g, '$1'))
      .map((word) => word.replace(/%(.)/g, (_, letter) => (letter === '%' ? '%' : '')));
  return {
    command: wordsOf('ExecStart').map((word) =>
      word.replace(/\$\$|\$\{\w+\}/g, (found) => (found === '$$' ? '$' : '')),
    ),
    env: Object.fromEntries(wordsOf('Environment').map((word) => word.split(/=(.*)/, 2))),
  };
}
