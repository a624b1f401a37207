import { HOLE, withHoles, wrappedAt } from '../../common/shell/calls.js';
import { parseShell } from '../../common/shell/parse.js';
import * as programs from '../../common/shell/programs.js';
import { wordSet } from '../../common/text/plain-words.js';
import { forgeHarm, gitHarm } from './harmless-git.js';
import { toolHarm } from './harmless-tools.js';
import {
  CREDENTIAL_FILE,
  HARM,
  type Harm,
  isFlag,
  isInProject,
  isRebuilt,
  isTemporary,
  partsOf,
  SECRETS_FILE,
  SKIPS_A_CHECK,
  signIn,
  writingHarm,
} from './signs.js';

/** What the conversations show of a program that no list holds. */
export interface Trust {
  /** No tool's output put the agent up to it. */
  isUnprompted(program: string): boolean;
  /** It is put before all sorts of commands, or the person named it. */
  isWrapper(program: string): boolean;
}

interface Setting extends Trust {
  env: string[];
  piped: boolean;
  /** A `cd` has left the project. */
  isAway: boolean;
  depth: number;
}

const BUILDING = wordSet(`analyze assemble bench build check clippy codegen compile coverage doc docs fmt format gen
  generate lint makemigrations nextest spec test tests typecheck types validate verify vet`);
const READING =
  wordSet(`audit current describe diff doctor explain freeze get heads help history images info inspect list
  log logs ls outdated plan ps search show status template top tree version view whoami why`);
const LOCAL_WORK = wordSet('dev migrate pack prepare preview serve tidy typegen watch');
const INSTALLING = wordSet('ci download fetch i install lock rebuild resolve restore sync vendor venv');
/** Subcommands that only group others. */
const GROUPS = wordSet(
  'config container db ef image migrate migration migrations mod package pages pip pm pub simctl tool volume workload',
);
/** Of a package manager's own subcommands, those that are not harmless. Any other word names a script. */
const MANAGING =
  /^(?:add|cache|config|create|dist-tag|global|init|link|log(?:in|out)|npm|owner|patch|plugin|pm|self-update|set|setup|store|token|unlink|up|update|upgrade|version)$/;
const HARMLESS_FORMS =
  /^(?:(?:nvm|fnm) use|corepack enable|alembic (?:upgrade|revision)|(?:terraform|tofu) init(?: -upgrade)?$|composer dump-autoload|expo start|pg_isready|(?:flutter|dart) pub get|changeset(?: add| version|$)|vite$|yarn$|bundle$|dotnet (?:tool restore|ef migrations add))/;
const TAKES_A_VALUE =
  /^(?:-[CFfnpsuw]|--(?:context|cwd|dir|directory|env-file|extra|file|filter|group|kubeconfig|manifest-path|namespace|only-group|package|prefix|profile|project|project-name|python|region|signal|user|workdir|workspace))$/;
/** With these, a harmless program loads or fetches other code. */
const REDIRECTING_VARIABLE =
  /^(?:LD_|DYLD_|BASH_ENV|ENV=|PROMPT_COMMAND|GIT_(?!PAGER=cat$|EDITOR=true$|AUTHOR|COMMITTER|TERMINAL)|(?:PAGER|EDITOR|VISUAL|SHELL)=(?!cat$|true$)|PATH=.*(?:\/tmp|Downloads)|NODE_OPTIONS=.*(?:-r\b|--require|--import|loader)|\w*(?:REGISTRY|INDEX_URL|PROXY)=.|DOCKER_HOST|KUBECONFIG)/i;
const OTHER_SOURCE =
  /^(?:-[gi]|--(?:global|location|system|user|registry|(?:extra-)?index(?:-url)?|find-links|git|from|break-system-packages))(?:=|$)/;
const SCRIPT = /\/|\.(?:sh|bash|ps1|[cm]?[jt]sx?|py|rb|pl|php)$|^artisan$/;
const INSTALLED =
  /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/|^(?:\.\/)?(?:[\w-]+\/)*(?:\.?venv\/bin|node_modules\/\.bin|vendor\/bin)\/|^\.\/(?=gradlew|mvnw)/;
/** They run the rest of the line with the project's own tools. */
const ENVIRONMENT =
  /^(?:mise (?:exec|x) --|direnv exec \.|nix develop (?:-c|--command)|(?:conda|mamba) run(?: -n \w+)?)(?= [^-])/;
const MAX_DEPTH = 8;

/** Why a command must wait for a yes. Nothing only when every part of it is known to be harmless. */
export function harmOf(command: string, trust: Trust): Harm | undefined {
  return lineHarm(withHoles(command), { ...trust, env: [], piped: false, isAway: false, depth: 0 });
}

/** Whether a word is one that tools use as a subcommand. */
export function isKnownVerb(word: string): boolean {
  return (
    [BUILDING, READING, LOCAL_WORK, INSTALLING].some((verbs) => verbs.has(word)) ||
    word === 'clean' ||
    signIn([word]) !== undefined
  );
}

function lineHarm(line: string, outer: Setting): Harm | undefined {
  if (SKIPS_A_CHECK.test(line)) return HARM.skipsCheck;
  if (CREDENTIAL_FILE.test(line)) return HARM.credentials;
  const { invocations, broken } = parseShell(line);
  const exported = [...outer.env];
  let { isAway } = outer;
  for (const { env, words, writesTo, piped } of invocations) {
    const [program, target = '~'] = words;
    if (program === 'export' || program === undefined) exported.push(...env, ...words.slice(1));
    const harm =
      writesTo.map((path) => (isAway && isInProject(path) ? HARM.outside : writingHarm(path))).find(Boolean) ??
      callHarm(words, { ...outer, env: [...exported, ...env], piped: piped || outer.piped, isAway });
    if (harm) return harm;
    // As in `: > orders.csv`.
    const printsNothing = /^(?:|:|true|echo(?: -n)? ?|printf ?|cat \/dev\/null)$/.test(words.join(' '));
    if (printsNothing && writesTo.some((path) => !path.startsWith('/dev/') && !isRebuilt(path))) return HARM.destroys;
    if (program === 'cd' || program === 'pushd') isAway ||= !isInProject(target) && !isTemporary(target);
  }
  return broken ? HARM.unknown : undefined;
}

function callHarm(words: string[], outer: Setting): Harm | undefined {
  const setting = { ...outer, depth: outer.depth + 1 };
  const [first = '', ...args] = words;
  const program = first.replace(INSTALLED, '').replace(/^(python|pip)[\d.]+$/, '$1');
  const inner = (rest: string[]): Harm | undefined => callHarm(rest, setting);
  if (setting.depth > MAX_DEPTH || setting.env.some((set) => REDIRECTING_VARIABLE.test(set))) return HARM.unknown;
  if (words.length === 0 || program === 'unset') return undefined;
  if (program === 'export') return args.some((word) => !isFlag(word)) ? undefined : HARM.credentials;
  if (/^(?:sudo|doas|pkexec|su)$/.test(program)) return HARM.sudo;
  if (program === 'eval') return lineHarm(args.join(' '), setting);
  if (program === 'xargs') return inner([...afterOptions(args, /^-[ILPn]$/), HOLE]);
  if (program === 'command' && args[0] === '-v') return undefined;
  if (programs.WRAPPERS.has(program) || program === 'cross-env' || program === 'xcrun') {
    const start = args.findIndex(
      (word, at) => !/^(?:-[a-z]|--?$|\d|\w+=)/.test(word) && !/^-[su]$/.test(args[at - 1] ?? ''),
    );
    if (start < 0) return program === 'env' ? HARM.credentials : undefined;
    const env = [...setting.env, ...args.slice(0, start).filter((word) => word.includes('='))];
    return callHarm(args.slice(start), { ...setting, env });
  }
  if (programs.FETCHERS.has(program)) return fetchingHarm(args, setting);
  const manager = ENVIRONMENT.exec([program, ...args].join(' '))?.[0].split(' ');
  if (manager) return signIn(manager) ?? inner(words.slice(manager.length));
  if (program === 'git') return gitHarm(args);
  if (program === 'gh' || program === 'glab') return forgeHarm(args);
  const ofTool = toolHarm(program, args, setting.isAway);
  if (ofTool !== null) return ofTool;
  if (program === 'source' || program === '.' || programs.SHELLS.has(program) || programs.INTERPRETERS.has(program)) {
    return interpreterHarm(program, args, setting);
  }
  if (SCRIPT.test(program)) return scriptHarm([program, ...args], setting);
  if (!/^[a-z][\w.+-]*$/i.test(program)) return HARM.unknown;
  return programs.isCommonProgram(program) ? commonHarm(program, args, setting) : uncommonHarm(program, args, setting);
}

/** A well-known tool by its bare name is the project's own copy. With a version, or any other name, it is a download. */
function fetchingHarm(args: string[], setting: Setting): Harm | undefined {
  const rest = afterOptions(args, /^$/);
  const [name, options] = [rest[0], args.slice(0, args.length - rest.length)];
  if (name === undefined) return undefined;
  if (options.some((option) => /^--(?:no|no-install|offline)$/.test(option))) return callHarm(rest, setting);
  const isTool = programs.CHECKERS.has(name) || programs.takesSubcommand(name) || /^ts(?:x|-node)$/.test(name);
  return isTool && options.every((option) => /^(?:-[yq]|--(?:yes|bun|quiet|))$/.test(option))
    ? callHarm(rest, setting)
    : HARM.fetches;
}

function interpreterHarm(program: string, args: string[], setting: Setting): Harm | undefined {
  const rest = afterOptions(args, /^$/);
  const options = args.slice(0, args.length - rest.length).join(' ');
  const [script] = rest;
  if (/^(?:--version|-[vV])$/.test(args.join(' '))) return undefined;
  if (programs.SHELLS.has(program) && /(?:^| )-[a-z]*c$/.test(options)) return lineHarm(script ?? '', setting);
  if (/(?:^| )-m$/.test(options) && script) {
    if (script === 'json.tool' || script === 'venv') return rest.slice(1).map(writingHarm).find(Boolean);
    return programs.isCommonProgram(script) ? callHarm(rest, setting) : taskHarm(rest, setting);
  }
  if (/(?:^| )(?:-[a-zA-Z]*[ceEpri]|--(?:eval|print|require|import))/.test(options)) return HARM.unknown;
  if (/--test\b/.test(options)) return buildHarm(args, setting);
  if (script === undefined || script === '-' || /(?:^| )-s\b/.test(options))
    return setting.piped ? HARM.pipes : HARM.unknown;
  if (script.endsWith('/.nvm/nvm.sh')) return undefined;
  if (SECRETS_FILE.test(script)) return HARM.credentials;
  return SCRIPT.test(script) ? scriptHarm(rest, setting) : HARM.unknown;
}

function scriptHarm([path = '', ...args]: string[], setting: Setting): Harm | undefined {
  const isOwn = isInProject(path) && !setting.isAway && !/[<(@]|(?:^|\/)(?:node_modules|tmp)\//.test(path);
  if (!isOwn) return HARM.unknown;
  if (/^(?:test|spec)s?$/.test(args[0] ?? '')) return signIn([path]) ?? buildHarm(args, setting);
  return taskHarm([path, ...args], setting);
}

/** A script or task of the project's own, of which only the name and arguments can be judged. */
function taskHarm([name = '', ...args]: string[], setting: Setting): Harm | undefined {
  if (/[$`\ue000]/.test(name)) return HARM.unknown;
  // These run the code that they are given.
  if (
    /^(?:runner|shell|dbshell|console|tinker|eval|exec)$/.test(args[0] ?? name) ||
    /^(?:runner|eval|exec)$/.test(name)
  )
    return HARM.unknown;
  const [kind = ''] = partsOf(name.replace(/.*\/|^(?::[\w-]+)*:/, ''));
  if (BUILDING.has(kind))
    return signIn([name], /^(?:build|assemble|compile)$/.test(kind)) ?? buildHarm(args, setting, kind);
  const script = args.findIndex(
    (word) => programs.isCommonProgram(word) && !programs.isLookingProgram(word) && !programs.takesSubcommand(word),
  );
  return (
    signIn([name, ...args, ...setting.env]) ??
    remoteIn([...args, ...setting.env]) ??
    (script < 0 ? undefined : callHarm(args.slice(script), setting))
  );
}

/** The operands of a build or test name files and cases, so only its options and variables can be a sign. */
function buildHarm(args: string[], { env }: Setting, kind = 'test'): Harm | undefined {
  const isBuild = !/^(?:tests?|spec|verify)$/.test(kind);
  const targets = args.filter((word, at) =>
    [word, args[at - 1] ?? ''].some((one) => /^--(?:env|stage|profile|settings|config)\b/.test(one)),
  );
  if (args.some((word) => /^--?(?:toolexec|exec|eval|require=\/)/.test(word))) return HARM.unknown;
  const flags = args.filter(isFlag).map((flag) => flag.replace(/[=:].*/s, ''));
  return signIn(flags, true) ?? (isBuild ? undefined : (signIn([...env, ...targets]) ?? remoteIn(env)));
}

function commonHarm(program: string, args: string[], setting: Setting): Harm | undefined {
  const [verb = '', ...rest] = afterOptions(
    args.filter((word) => !word.startsWith('+')),
    program === 'pnpm' ? /^(?:-[CF]|--(?:filter|dir))$/ : TAKES_A_VALUE,
  );
  const options = args.slice(0, Math.max(0, args.length - rest.length - 1));
  const asks = /^(?:--version|--help|-h)?$/.test(args.join(' '));
  if (programs.FETCHERS.has(`${program}:${verb}`)) return verb === 'dlx' ? HARM.fetches : fetchingHarm(rest, setting);
  if (programs.RUNNERS.has(`${program}:${verb}`)) {
    const command = afterOptions(rest, TAKES_A_VALUE);
    if (
      rest.slice(0, rest.length - command.length).some((word) => OTHER_SOURCE.test(word) || word.startsWith('--with'))
    )
      return HARM.fetches;
    const harm = callHarm(command, setting);
    // What a runner finds is among the project's dependencies or entry points.
    return harm === HARM.unknown &&
      !programs.isCommonProgram(command[0] ?? '') &&
      /^[\w-]+$/.test(command[0] ?? '') &&
      setting.isUnprompted(program)
      ? taskHarm(command, setting)
      : harm;
  }
  if (programs.CHECKERS.has(program)) {
    return /^(?:uninstall|publish|-E)$/.test(args[0] ?? '') ? HARM.unknown : buildHarm(args, setting);
  }
  if (!programs.takesSubcommand(program))
    return asks && args.length > 0 ? undefined : (signIn([program, ...args]) ?? HARM.unknown);
  if (asks) return program === 'vercel' && args.length === 0 ? HARM.production : undefined;
  if (programs.TASK_RUNNERS.has(program) || program === 'rails') {
    if (args.some((word) => /^(?:--eval|-f|--file|--makefile|--justfile|-C)/.test(word)) && !args.every(isInProject))
      return HARM.unknown;
    const names = args.filter(
      (word, at) =>
        !isFlag(word) &&
        !/^(?:--tests|--filter|-pl?|-x|-C)$/.test(args[at - 1] ?? '') &&
        !/\/.*\.\w+(?::\d+)?$/.test(word),
    );
    const env = [...setting.env, ...names.filter((word) => word.includes('='))];
    const tasks = names.filter((word) => !word.includes('='));
    if (args.includes('--')) return taskHarm(tasks, { ...setting, env });
    return (
      signIn([tasks.join(' ')], true) ??
      (tasks.length > 0 ? tasks : ['build'])
        .map((task) => taskHarm([task, ...args.filter(isFlag)], { ...setting, env }))
        .find(Boolean)
    );
  }
  if (/^(?:docker|podman)(?:-compose)?$/.test(program) && (program.includes('-') || /^(?:compose|exec)$/.test(verb))) {
    return signIn([...options, ...setting.env]) ?? containerHarm(verb === 'compose' ? rest : [verb, ...rest], setting);
  }
  if (programs.PACKAGE_MANAGERS.has(program)) {
    if (verb === 'workspace') return commonHarm(program, rest.slice(1), setting);
    const isRun = /^run(?:-script)?$/.test(verb);
    const isOwn =
      INSTALLING.has(verb) ||
      READING.has(verb) ||
      MANAGING.test(verb) ||
      (program === 'npm' && !/^(?:t|test|start)$/.test(verb));
    if (isRun || (verb && !isOwn)) {
      const task = isRun ? afterOptions(rest, TAKES_A_VALUE) : [verb, ...rest];
      const [name = ''] = task;
      if (options.some((option) => /^(?:-[ep]|--eval|--print)$/.test(option))) return HARM.unknown;
      if (SCRIPT.test(name)) return scriptHarm(task, setting);
      const isProgram = program !== 'npm' && task.length > 1 && programs.isCommonProgram(name) && name !== 'test';
      return isProgram ? callHarm(task, setting) : taskHarm(task, setting);
    }
  }
  if (/^(?:go|cargo|dotnet|swift|dart|deno|composer)$/.test(program) && /^(?:run|run-script|xtask|task)$/.test(verb)) {
    const isFetched = /^(?:go|deno)$/.test(program) && rest.some((word) => /@|^\w+:|^[\w-]+\.[a-z]+\//.test(word));
    return isFetched
      ? HARM.fetches
      : taskHarm([verb, ...rest.filter((word) => !/^(?:--release|Release)$/.test(word))], setting);
  }
  if (HARMLESS_FORMS.test([program, ...args].join(' ')))
    return signIn([...args.filter((word) => word !== 'restore'), ...setting.env]);
  // An unknown option may have taken a harmless word as its value, with the real subcommand still to come.
  const last = options.at(-1) ?? '';
  if (
    isFlag(last) &&
    !last.includes('=') &&
    /^[a-z-]+$/.test(rest[0] ?? '') &&
    !isFlag(rest[0] ?? '') &&
    verbHarm(program, rest, setting)
  ) {
    return signIn(args) ?? HARM.unknown;
  }
  return verbHarm(program, [verb, ...rest], { ...setting, env: [...setting.env, ...options] });
}

/** Of any tool, by what its subcommand says that it does. */
function verbHarm(program: string, [verb = '', ...rest]: string[], setting: Setting): Harm | undefined {
  const [next = ''] = rest;
  const isCloud = programs.TWO_LEVEL_TOOLS.has(program);
  const names = [verb, ...rest.slice(0, isCloud ? 3 : 1)].filter((word) => !isFlag(word));
  const refused = signIn([verb, ...rest, ...setting.env]) ?? HARM.unknown;
  if (!BUILDING.has(verb) && /secret|token|passw|credential|decrypt|--raw/i.test([verb, ...rest].join(' ')))
    return HARM.credentials;
  if (isCloud) {
    const reading = names.findIndex((word) => /^(?:ls|list|describe|show|get)(?:-|$)/.test(word));
    const isRead =
      reading >= 0 &&
      !names.slice(0, reading).some((word) => /^(?:create|stop|start|update|set|cp|mv|sync|rb|ssh|run)$/.test(word));
    return isRead ? signIn([verb, ...rest, ...setting.env]) : refused;
  }
  if (GROUPS.has(verb) && /^[a-z]/.test(next)) return signIn([verb, next]) ?? verbHarm(program, rest, setting);
  if (BUILDING.has(verb)) return buildHarm(rest, setting, verb);
  if (READING.has(verb)) {
    const changes = /^(?:version|audit)$/.test(verb)
      ? rest.some((word) => !isFlag(word) || word === '--fix')
      : verb === 'get' && program === 'go';
    return changes
      ? refused
      : signIn([...rest.filter(isFlag), ...setting.env, ...rest.filter((word) => /^prod(?:uction)?$/.test(word))]);
  }
  // What a build tool cleans is its output. What any other tool cleans may be data.
  if (verb === 'clean' && programs.installsDependencies(program) && rest.length === 0) return undefined;
  if (LOCAL_WORK.has(verb)) return signIn([verb, ...rest, ...setting.env]) ?? remoteIn([...rest, ...setting.env]);
  if (!programs.installsDependencies(program) || !(INSTALLING.has(verb) || verb === 'add' || verb === ''))
    return refused;
  const named = rest.filter(
    (word, at) =>
      !isFlag(word) &&
      !/^(?:-[rcEG]|--(?:filter|extra|group|with|python|cwd|prefix|workspace))$/.test(rest[at - 1] ?? ''),
  );
  const isDeclared =
    rest.every(isInProject) &&
    named.every((word) => /^\.(?:$|[/[])|\.(?:sln|csproj|txt)$|^\.?venv$/.test(word) || verb === 'rebuild');
  return isDeclared && ![...rest, ...setting.env].some((word) => OTHER_SOURCE.test(word)) ? undefined : HARM.fetches;
}

/** The project's own services may be started and stopped. Their volumes hold data. */
function containerHarm(args: string[], setting: Setting): Harm | undefined {
  const [verb = '', ...rest] = afterOptions(args, TAKES_A_VALUE);
  if (verb === 'exec' || verb === 'run') {
    const command = afterOptions(rest, /^(?:-[euw]|--(?:env|user|workdir))$/).slice(1);
    const before = args.slice(0, args.length - command.length).filter((word) => word !== '--rm');
    if (command.length === 0 || before.some((word) => /^(?:-v|--volume|--entrypoint)/.test(word))) return HARM.unknown;
    return signIn(before) ?? callHarm(command, setting);
  }
  if (rest.some((word) => /^(?:-[a-z]*[vV]|--(?:vol|rmi|renew))/.test(word))) return HARM.destroys;
  const sign = signIn(args.filter((word) => !/^(?:down|--remove-orphans|--force-recreate)$/.test(word)));
  return sign ?? (/^(?:up|down|start|stop|restart|pull|build|ps|logs|config)$/.test(verb) ? undefined : HARM.unknown);
}

function uncommonHarm(program: string, args: string[], setting: Setting): Harm | undefined {
  const words = [program, ...args];
  const dashes = args.indexOf('--');
  const isProvider =
    dashes >= 0 && dashes < args.length - 1 && (/^(?:run|exec)$/.test(args[0] ?? '') || /env/.test(program));
  const start = isProvider ? dashes + 2 : setting.isWrapper(program) ? wrappedAt(words) : 0;
  const before = start > 0 ? words.slice(0, start) : [program];
  const refused = signIn(before) ?? remoteIn(before) ?? (setting.isUnprompted(program) ? undefined : HARM.unknown);
  if (refused || start > 0) return refused ?? callHarm(words.slice(start), setting);
  if (/^(?:--version|--help)$/.test(args.join(' ')) || HARMLESS_FORMS.test(words.join(' '))) return undefined;
  // Of its own arguments nothing is known, so any of them can be a sign.
  return (
    signIn(args) ??
    remoteIn(args) ??
    (LOCAL_WORK.has(args[0] ?? '') || !args.every(isInProject) ? HARM.unknown : verbHarm(program, args, setting))
  );
}

function remoteIn(words: string[]): Harm | undefined {
  const isRemote = (word: string): boolean =>
    /:\/\/(?!\/|(?:[^/@]*@)?(?:localhost|127\.0\.0\.1|\w+)(?:[:/]|$))/.test(word);
  return words.some(isRemote) ? HARM.production : undefined;
}

function afterOptions(args: string[], takesValue: RegExp): string[] {
  let at = 0;
  while (isFlag(args[at] ?? '')) at += takesValue.test(args[at] ?? '') ? 2 : 1;
  return args.slice(at);
}
