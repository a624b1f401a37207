import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { lineOf } from '../../src/common/lesson.js';
import { hooksPaths } from '../../src/common/paths.js';
import { notesOn } from '../../src/hooks/ledger.js';
import { runHook } from '../../src/hooks/run.js';
import { writeTeamHooks } from '../../src/hooks/team.js';
import { whatIsTold } from '../../src/hooks/told.js';
import { archiving, markingStale } from '../../src/library/changes.js';
import { withLibrary } from '../../src/library/journal.js';
import { addLessons } from '../../src/library/lesson-changes.js';
import { taggedText } from '../../src/library/lesson-tag.js';
import { findSkill, readLibrary } from '../../src/library/library.js';
import { readLogs } from '../../src/logs/ingest.js';
import { refreshHooks } from '../../src/runs/refresh-hooks.js';
import { uninstallAll } from '../../src/runs/setup/uninstall.js';
import { saveClocks } from '../../src/store/clocks.js';
import { setPluginSince } from '../../src/store/facts.js';
import { saveLessons } from '../../src/store/lessons.js';
import { savePause } from '../../src/store/schedule.js';
import { lesson } from '../support/lesson.js';
import { sandbox } from '../support/sandbox.js';
import { ALL, AWKS, agentIn, EDIT, hooked, NO_TABLE, OUTPUT, PROMPT, START, STOP } from './support.js';

const DAY = 86_400_000;
const STOPPED = /^skill-harvester stopped this/;
const told = (...lessons) => ['Lessons (skill-harvester):', ...lessons.map(({ advice }) => advice)].join('\n- ');
const everyTrigger = (box, event = {}) => [
  box.start(event),
  box.ask('Cut a release', event),
  box.before('cd api && make test | tail', event),
  box.failed('make lint', `Exit code 1\n${NO_TABLE.replace('error:', '\x1b[31merror:\x1b[0m')}`, event),
  box.file('Read', 'db/a.sql', event),
];
const NOTHING = ['', '', '', '', ''];
const tellings = (context) => whatIsTold(context, readLibrary(context));

describe.each(AWKS)('with %s', (awk) => {
  it('each trigger tells its lesson once, and only in its project', async () => {
    const box = await hooked(ALL, { awk });
    expect(box.news({ CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' })).toContain('Lessons now stop');
    rmSync(hooksPaths(box.open.paths).notes, { recursive: true });
    expect(everyTrigger(box, { cwd: box.blog })).toEqual(NOTHING);
    expect(everyTrigger(box)).toEqual([
      told(START),
      told(PROMPT),
      `skill-harvester stopped this, once:\n- ${STOP.advice}\nThe same command will go through if it is run again.`,
      told(OUTPUT),
      told(EDIT),
    ]);
    expect(everyTrigger(box, { source: 'resume' })).toEqual(NOTHING);
    const notes = notesOn(box.open, 'one');
    expect(notes.map(({ via }) => via)).toEqual(['start', 'prompt', 'stop', 'output', 'edit']);
    expect(notes[2]).toMatchObject({ skill: 'shop-lessons', lesson: STOP.id, at: expect.closeTo(Date.now(), -6) });
  });

  it('a line is told as it now stands in its file', async () => {
    const box = await hooked(ALL, { awk });
    box.rewrite(START.advice, 'Answer in\n  Welsh, \\@home.');
    box.rewrite(/- Seed the database.*\n/, '');
    box.rewrite(/(make test.*), stops: true/, '$1');
    box.rewrite('## Procedure\n\n', '## Procedure\n\n* Never force-push:\n    1. ask first\n');
    box.write(box.skillFile, `\uFEFF${box.read(box.skillFile).replaceAll('\n', '\r\n')}\r\n- No advice.\r\n`);
    const expected = [
      told({ advice: 'Never force-push: ask first' }, { advice: 'Answer in Welsh, @home.' }),
      told(STOP),
      '',
    ];
    const now = (event) => [box.start(event), box.before('make test', event), box.failed('make', NO_TABLE, event)];
    expect(now()).toEqual(expected);
    await refreshHooks(box.open);
    expect(now({ session_id: 'two' })).toEqual(expected);
    rmSync(box.skillFile);
    expect(everyTrigger(box, { session_id: 'three' })).toEqual(NOTHING);
  });

  it('Windows folders and PowerShell count', async () => {
    const box = await hooked(ALL, { awk, folders: { 'C:\\Users\\zoë\\shop': 'shop' } });
    const cwd = 'c:\\users\\zoë\\Shop\\api';
    expect(box.before('cd db; make.exe test', { cwd, tool_name: 'PowerShell' })).toMatch(STOPPED);
    expect(box.file('Edit', 'C:\\Users\\zoë\\shop\\db\\a.sql', { cwd })).toBe(told(EDIT));
    expect(box.start({ cwd: 'C:\\Users\\zoë\\shop2' })).toBe('');
  });

  it('an error counts when a call prints it, not when a file that quotes it is shown', async () => {
    const glob = lesson({ advice: 'Quote globs.', trigger: { kind: 'start' }, errors: ['no matches found'] });
    const box = await hooked([OUTPUT, glob], { awk });
    for (const command of ['cat notes.md | head', 'cd a && git -C b show HEAD', `echo '${NO_TABLE}'`, 'ls; rg table']) {
      expect(box.passed(command, `a\n${NO_TABLE}\nb`)).toBe('');
    }
    expect(box.failed('cat notes.md; ls gone', `Exit code 2\n${NO_TABLE}\nls: gone: No such file`)).toBe('');
    expect(box.file('Read', 'notes.md', { tool_response: { file: { content: NO_TABLE } } })).toBe('');
    const batch = (tool_response) => box.tell({ hook_event_name: 'PostToolBatch', tool_calls: [{ tool_response }] });
    expect(batch(`<tool_use_error>Not found.\nString: ${NO_TABLE}</tool_use_error>`)).toBe('');
    expect(batch(`<tool_use_error>${NO_TABLE}</tool_use_error>`)).toBe(told(OUTPUT));
    expect(box.passed('make lint 2>&1 | tail -5', NO_TABLE, { session_id: 'two' })).toBe(told(OUTPUT));
    expect(box.passed('grep -r x --include=*.ts | head', '(eval):1: no matches found: --include=*.ts')).toBe(
      told(glob),
    );
  });
});

describe('a stop', () => {
  it('comes once in each context, though the lesson was told, and never again after a compaction', async () => {
    const other = lesson({ advice: 'Pass V=1.', trigger: { kind: 'command', patterns: ['make'] }, stops: true });
    const box = await hooked([{ ...STOP, errors: [NO_TABLE] }, other]);
    expect(box.failed('./check', NO_TABLE)).toBe(told(STOP));
    for (const event of [{}, { agent_id: 'a1' }, { agent_id: 'a2' }]) {
      expect(box.before('make test', event)).toMatch(/stopped this.*\n- Pass V=1.*\n- Run /);
      expect(box.before('make test', event)).toBe('');
    }
    box.start({ source: 'compact' });
    expect(box.before('make test')).toBe(told(other, STOP));
    expect(box.before('make test', { agent_id: 'a1' })).toBe('');
  });

  it('hits one of several parallel calls', async () => {
    const box = await hooked([STOP]);
    const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'make test' } };
    const [file, args, options] = box.invocation(call);
    const replies = await Promise.all(
      Array.from({ length: 8 }, () => execa(file, args, { ...options, extendEnv: false })),
    );
    expect(replies.map(({ stdout }) => stdout).filter(Boolean)).toEqual([expect.stringContaining('"deny"')]);
  });

  it('is not made when its note cannot be kept', async () => {
    const box = await hooked([STOP]);
    const { notes } = hooksPaths(box.open.paths);
    mkdirSync(join(notes, 'one'));
    symlinkSync('/dev/null', join(notes, 'two'));
    expect(['one', 'two'].map((session_id) => box.before('make test', { session_id }))).toEqual(['', '']);
  });

  it('holds back a commit once, when what an edit needs has not followed it', async () => {
    const box = await hooked([EDIT]);
    const steps = {
      read: (event) => box.file('Read', join(box.shop, 'db/a.sql'), event),
      edit: (event) => box.file('Write', join(box.shop, 'db/a.sql'), event),
      delegate: (event) => box.file('NotebookEdit', 'db/a.sql', { ...event, agent_id: 'a1' }),
      elsewhere: (event) => box.file('Edit', join(box.blog, 'db/a.sql'), event),
      make: (event) => box.passed('make client', '', event),
      fail: (event) => box.failed('make client', 'Exit code 2', event),
      file: (event) => box.file('MultiEdit', 'client/a.ts', event),
    };
    const isStopped = (story, command = 'git add . && git commit -m x') => {
      const event = { session_id: story.replaceAll(' ', '-') };
      for (const step of story.split(' ')) steps[step](event);
      return STOPPED.test(box.before(command, event));
    };
    const stories = ['edit', 'delegate', 'make edit', 'edit make edit', 'edit fail'];
    expect([...stories, 'read', 'elsewhere', 'edit make', 'edit file'].filter((story) => isStopped(story))).toEqual(
      stories,
    );
    expect(isStopped('edit')).toBe(false);
    expect(isStopped('edit edit', 'make client && git commit')).toBe(false);
  });

  it('of a commit is only a hint when stops are off', async () => {
    const box = await hooked([EDIT], { settings: { hooks: { stops: false } } });
    box.file('Edit', 'db/a.sql');
    const hint = told({ advice: `Not yet done for this commit: ${EDIT.advice}` });
    expect([box.before('git commit'), box.before('git commit')]).toEqual([hint, '']);
  });
});

describe('a project', () => {
  it('has its subfolders and new worktrees, and no other repository or excluded folder', async () => {
    const box = await hooked(ALL, { settings: { projects: { exclude: ['Secret', '~/../shop/clients/*-x'] } } });
    const inShop = (path) => join(box.shop, path);
    const worktree = join(box.root, 'elsewhere');
    box.write(join(worktree, '.git'), `gitdir: ${box.shop}/.git/worktrees/elsewhere\n`);
    box.write(inShop('vendor/lib/.git/HEAD'), 'ref: refs/heads/main\n');
    const inside = [`${box.shop}/`, inShop('src/deep'), inShop('clients/a'), worktree];
    const outside = [
      `${box.shop}-2`,
      box.root,
      '/',
      ...['vendor/lib', 'secret', 'a/secret/b', 'clients/a-x'].map(inShop),
    ];
    expect([...inside, ...outside].filter((cwd) => box.start({ cwd }))).toEqual(inside);
    expect(box.file('Read', join(worktree, 'db/a.sql'), { cwd: worktree })).toBe(told(EDIT));
  });
});

describe('room', () => {
  const many = (count, fields) =>
    Array.from({ length: count }, (_, n) => lesson({ advice: `${n}`.padEnd(300, 'é'), ...fields }));

  it("at the start goes to the person's lessons, and then by conversations, however long ago", async () => {
    const [rare, never, old, common, own] = many(5);
    const box = await hooked([rare, never, old, common, { ...own, author: 'person' }]);
    for (let n = 0; n < 3; n++) {
      new Transcript({ id: `talk-${n}`, at: Date.now(), cwd: box.shop }).prompt(`task ${n}`).save(box.logs);
    }
    await readLogs(box.open);
    const seen = (one, count, at) => ({
      ...one,
      evidence: Array.from({ length: count }, (_, n) => ({
        conversation: `talk-${n}`,
        episode: `e${n}`,
        at,
        events: [],
      })),
    });
    saveLessons(box.open.db, [
      seen(rare, 1, Date.now()),
      seen(old, 2, Date.now() - 400 * DAY),
      seen(common, 3, Date.now()),
    ]);
    await refreshHooks(box.open);
    expect(box.start()).toBe(told(own, common, old));
    expect(tellings(box.open).map(({ why }) => why?.kind ?? 'told')).toEqual([
      'told',
      'told',
      'told',
      'no-room',
      'no-room',
    ]);
    expect(box.start({ source: 'compact' })).toBe(told(own, common, old));
    expect(box.tell({ hook_event_name: 'SubagentStart', agent_id: 'a1' })).toBe(told(own, common, old));
  });

  it('is bounded in a call and in a conversation, but not for a stop', async () => {
    const box = await hooked([...many(9, { trigger: { kind: 'command', patterns: ['ls'] } }), STOP]);
    expect([1, 2, 3, 4].map(() => box.before('ls').split('\n').length - 1)).toEqual([2, 2, 2, 0]);
    expect(box.before('make test')).toMatch(STOPPED);
  });
});

describe('whatIsTold', () => {
  it('says why a lesson is not told, and the hooks agree', async () => {
    const hold = { kind: 'expired', reason: 'It has since worked.' };
    const box = await hooked([
      lesson({ advice: 'Expired.', hold }),
      lesson({ advice: 'Contradicted.', hold: { ...hold, kind: 'contradicted' } }),
      lesson({ advice: 'Taught.', hold, author: 'person' }),
      lesson({ advice: 'Unchanged.', hold }),
      lesson({ advice: 'Piped.', trigger: { kind: 'command', patterns: ['a | b'] } }),
      lesson({ advice: 'Away.', project: 'wiki' }),
      lesson({ advice: 'Everywhere.', project: null }),
    ]);
    box.rewrite('Unchanged.', 'Edited.');
    await refreshHooks(box.open);
    expect(Object.fromEntries(tellings(box.open).map(({ lesson, why }) => [lesson.text, why?.kind ?? 'told']))).toEqual(
      {
        'Expired.': 'expired',
        'Contradicted.': 'contradicted',
        'Taught.': 'told',
        'Edited.': 'told',
        'Piped.': 'bad-trigger',
        'Away.': 'no-folder',
        'Everywhere.': 'told',
      },
    );
    expect(box.start().split('\n- ').slice(1)).toEqual(['Taught.', 'Edited.', 'Everywhere.']);
    expect(box.start({ cwd: '/somewhere' })).toBe(told({ advice: 'Everywhere.' }));
  });

  it.each([
    [{ lessons: false }, '- - stop told -'],
    [{ hints: false }, 'told told stop - told'],
    [{ stops: false }, 'told told told told told'],
    [{ lessons: false, hints: false }, '- - - - -'],
  ])('follows the settings %j', async (hooks, expected) => {
    const box = await hooked(ALL, { settings: { hooks } });
    const said = everyTrigger(box).map((text) => (STOPPED.test(text) ? 'stop' : text ? 'told' : '-'));
    expect(said.join(' ')).toBe(expected);
    expect(tellings(box.open).filter(({ why }) => why?.kind === 'setting')).toHaveLength(
      expected.split('-').length - 1,
    );
  });

  it("names a job's skill", async () => {
    const box = await hooked([]);
    const head = '---\nname: ship\ndescription: Ships.\n---\n';
    box.write(join(box.library, 'ship/SKILL.md'), `${head}1. Build.\n2. ${taggedText(lineOf(PROMPT))}\n`);
    await box.harvest(['pin', 'ship']);
    expect(box.ask('Cut a release')).toBe(`${told(PROMPT)} (See the skill ship.)`);
  });
});

describe('the news', () => {
  it('names a new skill and a new stop once, and is not used up by a headless run', async () => {
    const box = await hooked([STOP]);
    const news = `skill-harvester: New skill: shop-lessons. A lesson now stops, once in a conversation: \`make test\` (${STOP.id}).`;
    expect([box.news({ CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }), box.news(), box.news()]).toEqual([news, news, undefined]);
    expect((await hooked([STOP], { settings: { hooks: { news: false } } })).news()).toBeUndefined();
  });

  it('names once a skill that is about to be archived, and once when it has been', async () => {
    const box = await hooked([OUTPUT]);
    box.news();
    const newsAfter = async (change) => {
      await withLibrary(box.open, (commit) =>
        commit(change(box.open, findSkill(readLibrary(box.open), 'shop-lessons'))),
      );
      await refreshHooks(box.open);
      return [box.news(), box.news()];
    };
    const clock = { firstMet: 0, unseen: [], warnedAt: 1, archiveAt: Date.UTC(2040, 0, 1) };
    saveClocks(box.open.db, box.library, new Map([['shop-lessons', clock]]));
    expect(await newsAfter(markingStale)).toEqual([
      'skill-harvester: Unused, and to be archived unless you use or pin it: shop-lessons (from 2040-01-01).',
      undefined,
    ]);
    expect(await newsAfter(archiving)).toEqual([expect.stringMatching(/Archived .*: shop-lessons\.$/), undefined]);
  });

  it('names the top proposal again after a week', async () => {
    const box = await hooked([]);
    await addLessons(box.open, { project: 'shop' }, [lineOf(START)], [{ kind: 'risky', detail: 'It deletes.' }]);
    await refreshHooks(box.open);
    const shownDaysAgo = (days) => {
      box.write(join(box.state, 'hooks/told'), `proposal\t${Math.round((Date.now() - days * DAY) / 1000)}\n`);
      return box.news();
    };
    expect([shownDaysAgo(6), shownDaysAgo(8), box.news()]).toEqual([
      undefined,
      expect.stringContaining('harvest accept'),
      undefined,
    ]);
  });

  it('notices 3 days without a harvest, with nothing running, unless paused', async () => {
    const box = await hooked([]);
    setPluginSince(box.open.db, box.library, Date.now() - 4 * DAY);
    await refreshHooks(box.open);
    savePause(box.state, { until: Date.now() + 60_000 });
    expect(box.news()).toBeUndefined();
    savePause(box.state, { until: Date.now() - 60_000 });
    expect(box.news()).toContain('No successful harvest since');
  });
});

describe('the hooks', () => {
  const filesOf = (box, folder = join(box.library, 'hooks')) =>
    Object.fromEntries(readdirSync(folder).map((name) => [name, box.read(join(folder, name))]));

  it('say nothing when anything is wrong', async () => {
    const box = await hooked();
    for (const raw of ['', 'null', '{"session_id":', '\0\0']) expect(everyTrigger(box, { raw })).toEqual(NOTHING);
    expect(box.start({ session_id: '../../x' })).toBe('');
    const { pointer, briefing } = hooksPaths(box.open.paths);
    const damage = [
      [pointer, box.read(pointer).replace('package.json', 'gone.json')],
      [briefing, box.read(briefing).replace('briefing-2', 'briefing\t1')],
      [briefing, ''],
    ];
    for (const [path, text] of damage) {
      const sound = box.read(path);
      box.write(path, text);
      expect(box.start()).toBe('');
      box.write(path, sound);
    }
    expect(box.start()).toBe(told(START));
  });

  it('read an event that is spread over lines', async () => {
    const box = await hooked([STOP]);
    const event = {
      session_id: 'one',
      cwd: box.shop,
      hook_event_name: 'PreToolUse',
      tool_input: { command: 'make test' },
    };
    expect(box.before('', { raw: JSON.stringify(event, null, 2) })).toMatch(STOPPED);
  });

  it('keep nothing of a forgotten project', async () => {
    const box = await hooked();
    new Transcript({ id: 'talk', at: Date.now(), cwd: box.shop }).prompt('Add a badge').save(box.logs);
    await readLogs(box.open);
    expect(box.start({ session_id: 'talk' })).toBe(told(START));
    await box.json(['forget', 'shop', '--yes']);
    const { folder, notes } = hooksPaths(box.open.paths);
    expect(readdirSync(notes)).toEqual([]);
    const kept = readdirSync(folder).filter((name) => name.startsWith('briefing'));
    expect(kept).toContain('briefing');
    expect(kept.map((name) => box.read(join(folder, name))).join()).not.toMatch(/shop|table/);
  });

  it('start no awk when they have nothing to say', async () => {
    const box = await hooked([START, lesson({ advice: 'Lint.', trigger: { kind: 'command', patterns: ['eslint'] } })]);
    rmSync(join(box.bin, 'awk'));
    writeFileSync(join(box.bin, 'awk'), `#!/bin/sh\necho '{"hookSpecificOutput":{"additionalContext":"awk"}}'`, {
      mode: 0o755,
    });
    expect(everyTrigger(box)).toEqual(['awk', '', '', '', '']);
  });

  it('are the same files in every library, and find a state folder of any name', async () => {
    const box = await hooked(ALL, { env: { HARVEST_HOME: join(sandbox().root, `it's "$a" \\n 状態 %s`) } });
    expect(box.start()).toBe(told(START));
    expect(filesOf(box)).toEqual(filesOf(await hooked([], { settings: { hooks: { news: false } } })));
    const event = {
      session_id: 'two',
      cwd: box.shop,
      hook_event_name: 'PreToolUse',
      tool_input: { command: 'make test' },
    };
    expect(runHook(box.open, { ...event, tool_name: 'Bash' })).toEqual({
      stopped: true,
      text: expect.stringMatching(STOPPED),
    });
  });

  it('replace those of version 0.1, and read its notes', async () => {
    const box = await hooked();
    const fresh = filesOf(box);
    const old = { hooks: [{ type: 'command', command: `sh "\${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh" hint` }] };
    box.write(join(box.library, 'hooks/hooks.json'), JSON.stringify({ hooks: { PostToolBatch: [old] } }));
    for (const name of ['hook.sh', 'hint.awk', 'paths']) box.write(join(box.library, 'hooks', name), 'old');
    box.write(join(box.state, 'hooks/given/one'), `start\tshop-lessons\t-\nhint\tshop-lessons\t${OUTPUT.id}\t4242\n`);
    await refreshHooks(box.open);
    expect(filesOf(box)).toEqual(fresh);
    expect(box.failed('make', NO_TABLE)).toBe('');
    expect(notesOn(box.open, 'one').map(({ via, at }) => [via, at])).toEqual([
      ['start', undefined],
      ['output', undefined],
    ]);
  });

  it("leave with uninstall, which keeps the skills and the person's own hook", async () => {
    const box = await hooked();
    const file = join(box.library, 'hooks/hooks.json');
    const own = { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] };
    box.write(file, JSON.stringify({ hooks: { ...JSON.parse(box.read(file)).hooks, ...own } }));
    await uninstallAll(box.open, { purge: false });
    await refreshHooks(box.open);
    expect(readdirSync(join(box.library, 'hooks'))).toEqual(['hooks.json']);
    expect(JSON.parse(box.read(file))).toEqual({ hooks: own });
    expect([box.skillFile, hooksPaths(box.open.paths).pointer].map(existsSync)).toEqual([true, false]);
  });

  it('work for a teammate, by the git remote, and stop only if that was asked for', async () => {
    const [ours, theirs] = [await hooked(), sandbox()];
    const [plugin, clone, other] = ['plugin', 'clone', 'other'].map((name) => join(theirs.root, name));
    cpSync(ours.skillFile, join(plugin, 'skills/shop/SKILL.md'));
    for (const [folder, name] of Object.entries({ [clone]: 'Shop', [other]: 'shop-2' })) {
      theirs.write(join(folder, '.git/HEAD'), 'ref: refs/heads/main\n');
      theirs.write(join(folder, '.git/config'), `[remote "origin"]\n\turl = git@git.example:Team/${name}.git\n`);
    }
    const where = { skill: 'shop', file: 'skills/shop/SKILL.md', remote: 'https://git.example/team/shop' };
    const lessons = [STOP, START, EDIT].map((one) => ({ ...lineOf(one), stops: true, ...where }));
    const agent = agentIn(theirs, plugin, clone);
    writeTeamHooks(plugin, lessons);
    expect(everyTrigger(agent, { cwd: other })).toEqual(NOTHING);
    expect(everyTrigger(agent)).toEqual([told(START), '', told(STOP), '', told(EDIT)]);
    writeTeamHooks(plugin, lessons, { stops: true });
    expect(agent.before('make test')).toMatch(STOPPED);
    expect(JSON.stringify(filesOf(theirs, join(plugin, 'hooks')))).not.toContain(theirs.root);
  });
});
