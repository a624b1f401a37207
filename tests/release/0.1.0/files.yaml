links:
  home/code/bookshop/.claude/skills/add-migration: "{{root}}/home/.claude/skills/auto/add-migration"
  home/code/bookshop/.claude/skills/bookshop-lessons: "{{root}}/home/.claude/skills/auto/bookshop-lessons"
  home/code/bookshop/.claude/skills/import-supplier-prices: "{{root}}/home/.claude/skills/auto/import-supplier-prices"
  home/code/bookshop/.claude/skills/sync-distributor-feed: "{{root}}/home/.claude/skills/auto/sync-distributor-feed"
  home/code/depot/.claude/skills/print-labels: "{{root}}/home/.claude/skills/auto/print-labels"
  home/code/depot/.claude/skills/rebuild-search: "{{root}}/home/.claude/skills/auto/rebuild-search"
  home/code/field-notes/.claude/skills/publish-site: "{{root}}/home/.claude/skills/auto/publish-site"
  home/code/till/.claude/skills/till-lessons: "{{root}}/home/.claude/skills/auto/till-lessons"
files:
  home/.claude/skills/auto/.archive/reconcile-stocktake/SKILL.md: |
    ---
    name: reconcile-stocktake
    description: 'Reconcile the stocktake in bookshop: run pnpm stock:count and pnpm stock:reconcile. Use when the person says "reconcile the stocktake".'
    metadata:
      author: auto
      status: archived
      created: "2026-01-31"
    ---

    # Reconcile the stocktake

    ## Procedure

    1. Run `pnpm stock:count --aisle <aisle>`.
    2. Run `pnpm stock:reconcile --write`.

    ## Pitfalls

    None seen.

    ## Verification

    - `pnpm stock:reconcile --write` exits with status 0.
  home/.claude/skills/auto/.claude-plugin/plugin.json: |
    {
      "name": "auto",
      "skills": [
        "./design-loop",
        "./remember"
      ],
      "version": "1.0.0",
      "description": "Skills harvested from your conversations"
    }
  home/.claude/skills/auto/.curator-proposals.md: |
    # Proposals from skill-harvester

    Put an x in one box of a proposal and save: the next run applies it. Or run `harvest review`.
    Whatever you type in this file is kept, and a note under a rejected proposal is taken as your reason.

    3 proposals below.

    ## revision-e07bb7: Revise print-labels

    Why: New in the logs: `./bin/stack` fails with "the output bin is locked": run `./bin/unlock --bin 1`, then try again. You have edited it, so it changes only on a yes. Written offline, so no model has reviewed it.

    Uses: print-labels: 6 uses, last on 2026-04-15.

    - [ ] accept
    - [ ] reject

    ````diff
    @@ -18,6 +18,7 @@
     ## Pitfalls
     
     - `./bin/print --tray 2` fails with `font atlas is missing`. Run `./bin/fonts --build`, wait a minute, then retry.
    +- `./bin/stack` fails with `the output bin is locked`. Run `./bin/unlock --bin 1`, then retry.
     
     ## Verification
     
    ````

    ## translate-catalog: Publish this draft

    Why: Written offline, so no model has reviewed it.

    Uses: translate-catalog: 0 uses.

    - [ ] accept
    - [ ] reject

    ````diff
    +---
    +name: translate-catalog
    +description: 'Translate the catalog in depot: run pnpm glossary, pnpm i18n:fill and pnpm i18n:pack. Use when the person says "translate the catalog"; or on "glossary not compiled".'
    +metadata:
    +  author: auto
    +  status: draft
    +  created: "2026-05-10"
    +---
    +
    +# Translate the catalog
    +
    +## Procedure
    +
    +1. Run `pnpm glossary`.
    +2. Run `pnpm i18n:fill`.
    +3. Run `pnpm i18n:pack`.
    +
    +## Pitfalls
    +
    +- `pnpm i18n:fill` fails with `glossary not compiled`. Run `pnpm glossary`, then retry.
    +
    +## Verification
    +
    +- `pnpm i18n:pack` exits with status 0.
    ````

    ## merge-eb16a6: Merge import-supplier-prices into sync-distributor-feed

    Why: They look alike (score 0.38); no model has compared them. There is no merged text: accepting keeps sync-distributor-feed as it is, and archives import-supplier-prices with the lines marked -.

    Uses: sync-distributor-feed: 5 uses, last on 2026-05-08; import-supplier-prices: 4 uses, last on 2026-03-19.

    - [ ] accept
    - [ ] reject

    ````diff
    @@ -1,23 +1,23 @@
     ---
    -name: import-supplier-prices
    -description: 'Import the supplier prices in bookshop: run ./scripts/read-prices.sh and pnpm prices:apply. Use when the person says "import the supplier prices".'
    +name: sync-distributor-feed
    +description: Import the supplier prices in bookshop, or sync the distributor feed.
     metadata:
       author: auto
    -  status: stale
    -  created: "2026-01-31"
    +  status: active
    +  created: "2026-04-19"
     ---
     
     # Import the supplier prices
     
     ## Procedure
     
    -1. Run `./scripts/read-prices.sh <path>`.
    -2. Run `pnpm prices:apply --currency EUR`.
    +1. Run `pnpm feed:pull --since yesterday`.
    +2. Run `pnpm feed:merge --currency EUR`.
     
     ## Pitfalls
     
    -None seen.
    +If the feed is down, import the supplier prices from a file: `./scripts/read-prices.sh <path>`, then `pnpm prices:apply --currency EUR`.
     
     ## Verification
     
    -- `pnpm prices:apply --currency EUR` exits with status 0.
    +- `pnpm feed:merge --currency EUR` exits with status 0.
    ````

    ## Your notes
  home/.claude/skills/auto/.gitignore: |
    # Made from private conversations. Delete this file to commit them.
    *
  home/.claude/skills/auto/.harvest-installation: |
    6d0b631bc024fee0
  home/.claude/skills/auto/add-migration/SKILL.md: |
    ---
    name: add-migration
    description: "Add a migration in bookshop: update db/schema.prisma; run docker compose up, pnpm db:migrate, pnpm db:types and pnpm test:db. Use when the person says \"add a migration\" or \"添加数据库迁移\"; or on \"P1001: Can't reach database server at localhost:5432\"."
    metadata:
      author: auto
      status: active
      created: "2026-01-31"
    ---

    # Add a migration

    ## Procedure

    1. Update `db/schema.prisma`.
    2. Run `docker compose up -d postgres`.
    3. Run `pnpm db:migrate --name <name>`.
    4. Run `pnpm db:types`.
    5. Run `pnpm test:db`.

    ## Pitfalls

    - `pnpm db:migrate --name <name>` fails with `P1001: Can't reach database server at localhost:5432`. Run `docker compose up -d postgres`, then retry.

    ## Verification

    - `pnpm test:db` ends with a line like `Tests 24 passed (24)`.
  home/.claude/skills/auto/bookshop-lessons/SKILL.md: |
    ---
    name: bookshop-lessons
    description: 'Lessons for bookshop: what keeps failing and what works instead; what the person keeps having to say, such as "you forgot to update the changelog". Use at the start of any task; or on "browserType.launch: Missing X server or $DISPLAY".'
    metadata:
      author: auto
      status: active
      created: "2026-01-31"
    ---

    # Lessons for bookshop

    ## Procedure

    - Without being asked, update `CHANGELOG.md` before committing; the person keeps having to say "you forgot to update the changelog".
    - Run `pnpm e2e:headless`, not `npx playwright test`.

    ## Pitfalls

    - `npx playwright test` fails with `browserType.launch: Missing X server or $DISPLAY`. Run `pnpm e2e:headless` instead.

    ## Verification

    - `pnpm e2e:headless` ends with a line like `12 passed (4.6s)`.
  home/.claude/skills/auto/design-loop/SKILL.md: |
    ---
    name: design-loop
    description: Writes a loop file for `harvest loop` with the person, by asking what they mean. Runs only when its name is typed.
    disable-model-invocation: true
    metadata:
      author: skill-harvester
    ---

    # Design a loop

    Help the person write a YAML file that `harvest loop run` can run unattended. It will spend their quota and may change
    their files, so ask rather than assume. Skip what they have already said, and ask the rest a few questions at a time.

    1. **The goal.** What is true when the work is done, and what must not happen on the way? Which command proves it?
       Offer `criteria`, judged by a separate model call, only where no command can tell.
    2. **The phases.** Each is a skill, a prompt or a command. When they use a vague verb, such as "check" or "tidy", list
       the skills that could be meant (`harvest list`, and those you can see) and let them choose. Never invent a skill.
    3. **The mode.** Always ask: `sequential`, `parallel` (no phase waits for another) or `mixed` (`needs` and `after` say
       what waits). Point out phases that would edit the same files at once.
    4. **The tools** of each model phase. It has none unless granted. Propose the narrowest rules that do the job.
    5. **Failure.** Try the phase again in place (`retry`), go back to an earlier one with the findings (a loop), or
       neither (`on_failure`)? Should a new round see only the latest results, or all of them (`data`)?
    6. **The limits:** rounds, time and dollars.

    Then ask where to save the file, write it, and run `harvest loop check <file>`. Mend each mistake that it names, and
    show the person the plan that it draws. Do not start the loop: give them `harvest loop run <file>`.

    ## The form

    Everything in angle brackets is a placeholder, to be filled from the person's answers. Leave out keys they do not need.

    ```yaml
    mode: <mode>
    max_parallel: <number>
    goal:
      statement: <what is true at the end>
      constraints:
        - <what must not happen>
      acceptance:
        command: <command that succeeds when the goal is met>
      max_iterations: <number>
    limits:
      timeout: <time>
      dollars: <number>
    phases:
      - id: <first-id>
        skill: <skill-name>
        prompt: <arguments for the skill>
        tools:
          - <tool>
        retry: <number>
        on_failure: <on-failure>
      - id: <second-id>
        after: [<first-id>]
        command: <shell command>
      - id: <third-id>
        needs: [<second-id>]
        prompt: <task for the model>
        gate:
          criteria: <what the output must show>
          judges: <judges>
    loops:
      - from: <third-id>
        back_to: <first-id>
        trigger: <trigger>
        break:
          command: <command that succeeds when going back is pointless>
        max_iterations: <number>
        data: <data>
    ```

    | placeholder    | values                                                                             |
    | -------------- | ---------------------------------------------------------------------------------- |
    | `<time>`       | a number followed by `s`, `m` or `h`                                               |
    | `<tool>`       | a Claude Code tool's name, alone or as a permission rule: `<Tool>(<pattern>)`      |
    | `<on-failure>` | `retry`, `abort` (the default), `skip` (only if nothing needs its output), `pause` |
    | `<judges>`     | `1`, or `2` that must both pass                                                    |
    | `<trigger>`    | `failure` (the default), `always`, or `command: <command>` on the next line        |
    | `<data>`       | `overwrite` (the default), `accumulate`, `ask`                                     |

    - `acceptance`, `gate` and `break` each take either `command` or `criteria`. A judge sees only the output and the
      criteria: no files, and not the goal.
    - There are no templates. The output named in `needs` reaches a command on stdin, and a model as attached data.
    - The goal's `max_iterations` counts every round of the run, so it must leave room for the loops.
  home/.claude/skills/auto/hooks/common.awk: |
    # Reads the event from stdin, and the briefing into rows of cell[row, column]. Text stays JSON-escaped throughout:
    # the briefing is escaped too, so nothing has to be decoded to be compared or printed.
    { event = event $0 }

    END {
      session = field(event, "session_id")
      if (session !~ /^[A-Za-z0-9_-]+$/) exit
      notes = ENVIRON["FOLDER"] "/given/" session
      briefing = ENVIRON["FOLDER"] "/briefing"
      while ((getline line < briefing) > 0) {
        columns = split(line, cells, "\t")
        if (cells[1] == "folder") { projectAt[cells[2]] = cells[3]; continue }
        rows++
        for (column = 1; column <= columns; column++) cell[rows, column] = cells[column]
      }
      if (cell[1, 1] == "briefing" && cell[1, 2] == 1) main()
    }

    # What follows the first `"name":`. Inside a string a quote is escaped, so this never matches there.
    function after(json, name) {
      return match(json, "[{,][ \t\r]*\"" name "\"[ \t]*:[ \t]*") ? substr(json, RSTART + RLENGTH) : ""
    }

    function field(json, name,    rest, plain) {
      rest = after(json, name)
      if (substr(rest, 1, 1) != "\"") return ""
      plain = rest = substr(rest, 2)
      # Most values hold no escape, and what follows them can be long.
      if (index(substr(rest, 1, index(rest, "\"")), "\\")) gsub(/\\./, "__", plain)
      return substr(rest, 1, index(plain, "\"") - 1)
    }

    # The project of the nearest known folder, without leaving the repository. A worktree is its main checkout's.
    function projectOf(folder,    start, checkout) {
      for (start = folder; folder ~ /^\/./; sub(/\/[^\/]*$/, "", folder)) {
        if (folder == ENVIRON["HOME"] && folder != start) break
        if (folder in projectAt) return projectAt[folder]
        if (firstLine(folder "/.git/HEAD") != "") break
        checkout = firstLine(folder "/.git")
        if (checkout == "") continue
        sub(/^gitdir: */, "", checkout)
        sub(/(\/\.git)?\/worktrees\/[^\/]*$/, "", checkout)
        return (checkout in projectAt) ? projectAt[checkout] : ""
      }
      return ""
    }

    # A skill may have been deleted by hand since the briefing was written.
    function isPresent(skill) {
      return firstLine(ENVIRON["LIBRARY"] "/" skill "/SKILL.md") != ""
    }

    function firstLine(file,    text) {
      if ((getline text < file) <= 0) text = ""
      close(file)
      return text
    }

    function append(file, text) {
      print text >> file
      if (close(file) != 0) exit
    }

    function forModel(text) {
      return "\"hookSpecificOutput\":{\"hookEventName\":\"" field(event, "hook_event_name") "\",\"additionalContext\":\"" text "\"}"
    }
  home/.claude/skills/auto/hooks/hint.awk: |
    # After a tool call: the fix for an error that a skill knows, once in a conversation.
    #   hint  project  skill  lesson  text  tool  needle  program

    function main(    name, tool, output, command, project, isPlaced, row) {
      name = field(event, "hook_event_name")
      tool = field(event, "tool_name")
      if (name == "PostToolBatch") output = refusals()
      else output = after(event, name == "PostToolUseFailure" ? "error" : "tool_response")
      if (index(output, "\\u001b")) gsub(/\\u001b\[[0-9;]*[A-Za-z]/, "", output)

      for (row = 1; row <= rows; row++) {
        if (cell[row, 1] != "hint" || !index(output, cell[row, 7])) continue
        if ((cell[row, 6] == "command") != (name != "PostToolBatch" && tool == "Bash")) continue
        if (name == "PostToolUse" && !mayHide(field(event, "command"), cell[row, 7], cell[row, 8])) continue
        if (!isPlaced++) project = projectOf(field(event, "cwd"))
        if ((cell[row, 2] != "" && cell[row, 2] != project) || !isPresent(cell[row, 3])) continue
        if (!claim("hint\t" cell[row, 3] "\t" cell[row, 4] "\t")) continue
        print "{" forModel(cell[row, 5]) "}"
        return
      }
    }

    # An Edit or Skill call that is refused fires no hook of its own. Only the first line of each refusal is its error.
    function refusals(    count, parts, part, errors) {
      count = split(event, parts, /"tool_response": ?"<tool_use_error>/)
      for (part = 2; part <= count; part++) {
        match(parts[part], /\\n|<\/tool_use_error>|$/)
        errors = errors "\n" substr(parts[part], 1, RSTART - 1)
      }
      return errors
    }

    # In a call that passed, the words are an error only if the program that is known to fail ran, with its status hidden.
    function mayHide(command, needle, program,    words) {
      if (command !~ /[|;]|\\n/ || index(command, needle) || index(command, "SKILL.md")) return 0
      words = " " command " "
      gsub(/\\[nt]|[|;&()\/]/, " ", words)
      return index(words, " " program " ")
    }

    # Parallel calls can fail at the same moment. Each appends its claim, and the first in the file wins.
    function claim(note) {
      if (claimant(note) != "") return 0
      append(notes, note ENVIRON["PID"])
      return claimant(note) == ENVIRON["PID"]
    }

    function claimant(note,    line, pid) {
      while (pid == "" && (getline line < notes) > 0) if (index(line, note) == 1) pid = substr(line, length(note) + 1)
      close(notes)
      return pid
    }
  home/.claude/skills/auto/hooks/hook.sh: |
    # Written by skill-harvester, which replaces any edit. The settings under `hooks` turn it off.
    # Usage: sh hook.sh start|hint < event.json. Whatever goes wrong, it prints nothing and exits with 0.
    exec 2>/dev/null
    here=${0%/*}
    { IFS= read -r folder && IFS= read -r package; } <"$here/paths" || exit 0
    [ -e "$package" ] && [ -r "$folder/briefing" ] || exit 0

    PATH=$PATH:/usr/bin:/bin
    umask 077
    now=
    [ "$1" = start ] && now=$(date +%s)
    # Through the environment, since awk would read a backslash in an argument as an escape.
    LC_ALL=C FOLDER=$folder LIBRARY=$here/.. NOW=$now PID=$$ awk -f "$here/common.awk" -f "$here/$1.awk"
    exit 0
  home/.claude/skills/auto/hooks/hooks.json: |
    {
      "hooks": {
        "SessionStart": [
          {
            "hooks": [
              {
                "type": "command",
                "command": "sh \"${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh\" start",
                "timeout": 5
              }
            ]
          }
        ],
        "SubagentStart": [
          {
            "hooks": [
              {
                "type": "command",
                "command": "sh \"${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh\" start",
                "timeout": 5
              }
            ]
          }
        ]
      }
    }
  home/.claude/skills/auto/hooks/paths: |
    {{root}}/state/hooks
    {{package}}/package.json
  home/.claude/skills/auto/hooks/start.awk: |
    # SessionStart and SubagentStart: lessons for the model, and a line of news for the person.
    #   heading   project  text
    #   line      project  skill  lesson  text
    #   new       key  skill
    #   proposal  text
    #   late      seconds  text

    function main(    source, told, lessons, reply) {
      source = field(event, "source")
      lessons = lessonsFor(projectOf(field(event, "cwd")), source)
      if (source == "startup") told = news()
      if (told != "") reply = "\"systemMessage\":\"skill-harvester:" told "\""
      if (lessons != "") reply = reply (reply == "" ? "" : ",") forModel(lessons)
      if (reply != "") print "{" reply "}"
    }

    function lessonsFor(project, source,    row, heading, text, given, note, said) {
      while ((getline note < notes) > 0) given[note] = 1
      close(notes)
      for (row = 1; row <= rows; row++) if (cell[row, 1] == "heading") heading[cell[row, 2]] = cell[row, 3]
      if (!(project in heading)) project = ""
      for (row = 1; row <= rows; row++) {
        if (cell[row, 1] != "line" || cell[row, 2] != project || !isPresent(cell[row, 3])) continue
        note = "start\t" cell[row, 3] "\t" cell[row, 4]
        # A resumed conversation still holds what it was given. A compacted one, and a subagent, do not.
        if ((note in given) && source == "resume") continue
        if (!(note in given)) append(notes, note)
        if (!(cell[row, 5] in said)) text = text "\\n" cell[row, 5]
        said[cell[row, 5]] = 1
      }
      return text == "" ? "" : heading[project] text
    }

    function news(    file, now, line, parts, toldAt, row, kind, names, count, text, keys) {
      file = ENVIRON["FOLDER"] "/told"
      now = ENVIRON["NOW"]
      while ((getline line < file) > 0) if (split(line, parts, "\t") == 2) toldAt[parts[1]] = parts[2]
      close(file)
      for (row = 1; row <= rows; row++) {
        kind = cell[row, 1]
        if (kind == "new" && !(cell[row, 2] in toldAt) && isPresent(cell[row, 3])) {
          if (++count <= 3) names = names (count > 1 ? ", " : "") cell[row, 3]
          keys = keys cell[row, 2] "\t" now "\n"
        } else if (kind == "proposal" && now - toldAt[kind] >= 7 * 86400) {
          text = text " " cell[row, 2]
          keys = keys kind "\t" now "\n"
        } else if (kind == "late" && now - cell[row, 2] >= 0 && now - toldAt[kind] >= 86400 && !isPaused(now)) {
          text = text " " cell[row, 3]
          keys = keys kind "\t" now "\n"
        }
      }
      # Nobody reads it under `claude -p`, so there it does not count as told.
      if (keys != "" && ENVIRON["CLAUDE_CODE_ENTRYPOINT"] != "sdk-cli") append(file, substr(keys, 1, length(keys) - 1))
      if (count > 3) names = names " and " (count - 3) " more"
      return (count ? " New skill" (count > 1 ? "s: " : ": ") names "." : "") text
    }

    # The briefing names the file that `harvest pause` writes, which holds `until`, in milliseconds, or no end.
    function isPaused(now,    line, json, until) {
      while ((getline line < cell[1, 3]) > 0) json = json line
      until = after(json, "until")
      sub(/[^0-9].*/, "", until)
      return json != "" && (until == "" || until / 1000 > now + 0)
    }
  home/.claude/skills/auto/import-supplier-prices/SKILL.md: |
    ---
    name: import-supplier-prices
    description: 'Import the supplier prices in bookshop: run ./scripts/read-prices.sh and pnpm prices:apply. Use when the person says "import the supplier prices".'
    metadata:
      author: auto
      status: stale
      created: "2026-01-31"
    ---

    # Import the supplier prices

    ## Procedure

    1. Run `./scripts/read-prices.sh <path>`.
    2. Run `pnpm prices:apply --currency EUR`.

    ## Pitfalls

    None seen.

    ## Verification

    - `pnpm prices:apply --currency EUR` exits with status 0.
  home/.claude/skills/auto/print-labels/SKILL.md: |
    ---
    name: print-labels
    description: 'Print labels in depot: run ./bin/fonts, ./bin/print and ./bin/cut. Use when the person says "print labels"; or on "font atlas is missing".'
    metadata:
      author: auto
      status: active
      created: "2026-01-31"
    ---

    # Print labels

    ## Procedure

    1. Run `./bin/fonts --build`.
    2. Run `./bin/print --tray 2`.
    3. Run `./bin/cut`.

    ## Pitfalls

    - `./bin/print --tray 2` fails with `font atlas is missing`. Run `./bin/fonts --build`, wait a minute, then retry.

    ## Verification

    - `./bin/cut` exits with status 0.

    Ask before printing.
  home/.claude/skills/auto/publish-site/SKILL.md: |
    ---
    name: publish-site
    description: Build and upload the field-notes site. Use when asked to publish the site.
    metadata:
      author: auto
      status: active
      created: "2026-01-30"
    ---

    # Publish the site

    ## Procedure

    1. Run `make thumbnails`, then `make site BASE=/notes`.
    2. Run `./scripts/check-links.sh public`.
    3. Run `make upload TARGET=production`.


    ## Pitfalls

    None seen.

    ## Verification

    - The last line is `Upload complete`.
  home/.claude/skills/auto/rebuild-search/SKILL.md: |
    ---
    name: rebuild-search
    description: 'Rebuild search in depot: run just relock, just reindex and just warm-cache. Use when the person says "rebuild search"; or on "schema.lock is out of date".'
    metadata:
      author: auto
      status: active
      created: "2026-01-31"
    ---

    # Rebuild search

    ## Procedure

    1. Run `just relock`.
    2. Run `just reindex`.
    3. Run `just warm-cache`.

    ## Pitfalls

    - `just reindex` fails with `schema.lock is out of date`. Run `just relock`, then retry.

    ## Verification

    - `just warm-cache` exits with status 0.
  home/.claude/skills/auto/remember/SKILL.md: |
    ---
    name: remember
    description: Nominates a lesson for later conversations. Use only after a non-obvious task of more than 5 tool calls, a way round a dead end, a correction by the person, or a reusable sequence. Pass the lesson in one sentence.
    metadata:
      author: skill-harvester
    ---

    # Remember

    This call is the nomination: skill-harvester finds it in the conversation's log, checks the lesson against what really ran, and may make a skill of it. Write no file, and edit no `CLAUDE.md` or setting. Tell the person in a few words that the lesson is nominated, without promising a skill, and go on with the work.

    Nominate once the work has succeeded, once for each lesson, and on these four triggers and no others:

    1. A task that was not obvious took more than 5 tool calls.
    2. You found a way round a dead end.
    3. The person corrected you.
    4. You ran a sequence that will be needed again.

    Routine work, an ordinary bug and a passing outage are no lessons. The argument is one sentence that says what to do next time, with no secret in it.
  home/.claude/skills/auto/sync-distributor-feed/SKILL.md: |
    ---
    name: sync-distributor-feed
    description: Import the supplier prices in bookshop, or sync the distributor feed.
    metadata:
      author: auto
      status: active
      created: "2026-04-19"
    ---

    # Import the supplier prices

    ## Procedure

    1. Run `pnpm feed:pull --since yesterday`.
    2. Run `pnpm feed:merge --currency EUR`.

    ## Pitfalls

    If the feed is down, import the supplier prices from a file: `./scripts/read-prices.sh <path>`, then `pnpm prices:apply --currency EUR`.

    ## Verification

    - `pnpm feed:merge --currency EUR` exits with status 0.
  home/.claude/skills/auto/till-lessons/SKILL.md: |
    ---
    name: till-lessons
    description: How money is kept in the till project. Use when changing code that handles amounts.
    metadata:
      author: auto
      status: active
      created: "2026-01-30"
    ---

    # Money

    ## Procedure

    1. Keep amounts in whole cents.

    ## Pitfalls

    None seen.

    ## Verification

    - No amount is a float.
  home/code/bookshop/.git/HEAD: |
    ref: refs/heads/main
  home/code/bookshop/.git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  home/code/bookshop/.git/info/exclude: |
    # skill-harvester: links into {{root}}/home/.claude/skills/auto
    /.claude/skills/add-migration
    /.claude/skills/bookshop-lessons
    /.claude/skills/import-supplier-prices
    /.claude/skills/sync-distributor-feed
    # skill-harvester: end
  home/code/depot/.git/HEAD: |
    ref: refs/heads/main
  home/code/depot/.git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  home/code/depot/.git/info/exclude: |
    # skill-harvester: links into {{root}}/home/.claude/skills/auto
    /.claude/skills/print-labels
    /.claude/skills/rebuild-search
    # skill-harvester: end
  home/code/depot/shelves.log: |
    opened
  home/code/depot/shelves.yaml: |
    mode: sequential
    goal: { statement: Count the shelves., acceptance: { command: grep -q counted }, max_iterations: 2 }
    phases:
      - { id: open, command: echo opened >> shelves.log }
      - { id: count, needs: [open], command: test -e go && echo counted, on_failure: pause }
  home/code/field-notes/.git/HEAD: |
    ref: refs/heads/main
  home/code/field-notes/.git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  home/code/field-notes/.git/info/exclude: |
    # skill-harvester: links into {{root}}/home/.claude/skills/auto
    /.claude/skills/publish-site
    # skill-harvester: end
  home/code/till/.git/HEAD: |
    ref: refs/heads/main
  home/code/till/.git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  home/code/till/.git/info/exclude: |
    # skill-harvester: links into {{root}}/home/.claude/skills/auto
    /.claude/skills/till-lessons
    # skill-harvester: end
  state/.harvest-watermark: |
    {"version":1,"database":"6d0b631bc024fee0","projects":"b822b3413072","sources":{
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-10.jsonl": {"stamp":"4278 1798681022923.6091 2311582","format":"claude-code","cursor":{"end":4278,"check":"db30cdfb4fab","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/field-notes","lastPrompt":"967c55fc-7ff4-1323-cba2-e58b6fea6112:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-14.jsonl": {"stamp":"4270 1798681022923.6091 2311583","format":"claude-code","cursor":{"end":4270,"check":"7f705e335c82","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/field-notes","lastPrompt":"835eee0f-e5f7-ec8a-9b02-365fe3e2a95b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-18.jsonl": {"stamp":"4277 1798681022923.6091 2311584","format":"claude-code","cursor":{"end":4277,"check":"73e25845ebb5","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/field-notes","lastPrompt":"8fb482f1-1629-ec9f-b921-9cade49c7e44:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-2.jsonl": {"stamp":"4260 1798681022923.6091 2311580","format":"claude-code","cursor":{"end":4260,"check":"eea744502d45","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/field-notes","lastPrompt":"7021092f-0697-8c88-e4a5-8cfb2239235e:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-22.jsonl": {"stamp":"4278 1798681022923.6091 2311585","format":"claude-code","cursor":{"end":4278,"check":"fdc5f7d3deb4","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/field-notes","lastPrompt":"aea7e0b4-99e0-44fd-451f-9e84c3104859:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-6.jsonl": {"stamp":"4267 1798681022923.6091 2311581","format":"claude-code","cursor":{"end":4267,"check":"042d039770cc","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/field-notes","lastPrompt":"15e2c937-0214-2f3c-0f19-50161b33900f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/dates-0.jsonl": {"stamp":"1196 1798681022281.6116 2311594","format":"claude-code","cursor":{"end":1196,"check":"3c9eef697ccc","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"c0032f20-13c7-a92f-fec8-cf74fd2f4906:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/dates-1.jsonl": {"stamp":"1205 1798681022281.756 2311595","format":"claude-code","cursor":{"end":1205,"check":"a6952195371d","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"0c2b9956-fc94-c01a-8b49-f3393e334fbf:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/wish-0.jsonl": {"stamp":"1535 1798681022279.56 2311587","format":"claude-code","cursor":{"end":1535,"check":"9c22ac354108","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"f0f3ac1d-81ad-ec8c-4c64-d29bb54e4315:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/wish-1.jsonl": {"stamp":"1555 1798681022280.5598 2311588","format":"claude-code","cursor":{"end":1555,"check":"0ddf14ecf0f0","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"009cdb7a-a1ab-74b4-1de5-8a7c60e429da:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/wish-2.jsonl": {"stamp":"1538 1798681022280.759 2311589","format":"claude-code","cursor":{"end":1538,"check":"71cf8be908b3","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"67ac668d-316e-4767-4cd4-9a8dca31f06f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/wish-3.jsonl": {"stamp":"1542 1798681022280.877 2311590","format":"claude-code","cursor":{"end":1542,"check":"753705fcf033","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"09d15b67-6228-1405-aac2-0e7270b011fa:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/wish-4.jsonl": {"stamp":"1541 1798681022280.9832 2311591","format":"claude-code","cursor":{"end":1541,"check":"1624deff0fec","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"8d34130f-a8fc-539c-e161-21728430c7f1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/wish-5.jsonl": {"stamp":"1547 1798681022281.0808 2311592","format":"claude-code","cursor":{"end":1547,"check":"233415b382aa","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"83293af0-5786-09f6-8160-73d411f4104a:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-till/wish-6.jsonl": {"stamp":"1535 1798681022281.1545 2311593","format":"claude-code","cursor":{"end":1535,"check":"90a909cbbf53","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/till","lastPrompt":"fb222a0a-f7ac-6128-e4a8-c8e32229b7fd:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-1.jsonl": {"stamp":"5977 1798681022922.988 2311649","format":"claude-code","cursor":{"end":5977,"check":"ae564d9dc3d1","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"1b097ed3-b459-4dd8-60bc-1915a4b5e9a1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-13.jsonl": {"stamp":"5988 1798681022923.2834 2311652","format":"claude-code","cursor":{"end":5988,"check":"0cc38de034c6","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"3f3891f0-dcf6-9ed2-9a96-5bde751fc95f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-17.jsonl": {"stamp":"6014 1798681022923.422 2311653","format":"claude-code","cursor":{"end":6014,"check":"bdfac0ecac06","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"cb07be8c-754c-5464-8bf8-1a613e54ea0b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-21.jsonl": {"stamp":"6002 1798681022923.516 2311654","format":"claude-code","cursor":{"end":6002,"check":"e056541a03a2","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"13659d23-380e-ff40-55af-b3d31e5e99c0:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-25.jsonl": {"stamp":"5980 1798681022923.6091 2311655","format":"claude-code","cursor":{"end":5980,"check":"7c4b6ceb81f9","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"bf684d3e-2d67-f08e-21d4-ec991e814361:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-5.jsonl": {"stamp":"5979 1798681022923.092 2311650","format":"claude-code","cursor":{"end":5979,"check":"0a7fb8ae150d","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"76494efd-ef18-e483-e63b-03a641ec2ed2:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-9.jsonl": {"stamp":"5986 1798681022923.185 2311651","format":"claude-code","cursor":{"end":5986,"check":"ce51f7139501","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"6bee44eb-30dd-af92-a8af-0c1095392337:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-look-day-11.jsonl": {"stamp":"3222 1798681022925.5396 2311670","format":"claude-code","cursor":{"end":3222,"check":"2775f985b172","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"4d205d4e-8fbe-dfbb-a053-eee1dc98a79e:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-look-day-15.jsonl": {"stamp":"3222 1798681022925.6143 2311671","format":"claude-code","cursor":{"end":3222,"check":"28b58a8a80f6","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"805fd381-2561-1465-d895-037ffe561b41:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-look-day-19.jsonl": {"stamp":"3222 1798681022925.6812 2311672","format":"claude-code","cursor":{"end":3222,"check":"392c0f2ab080","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"5d956c85-c5b7-9c87-629d-72fb05d88c88:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-look-day-23.jsonl": {"stamp":"3222 1798681022925.7456 2311673","format":"claude-code","cursor":{"end":3222,"check":"34603f349d64","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"b15e3933-14b1-c30a-3313-ec9156a68d54:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-look-day-3.jsonl": {"stamp":"3214 1798681022925.3625 2311668","format":"claude-code","cursor":{"end":3214,"check":"6015e1582134","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"09795393-3194-edde-26d0-92749833b83f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-look-day-7.jsonl": {"stamp":"3214 1798681022925.4697 2311669","format":"claude-code","cursor":{"end":3214,"check":"a029a72b4422","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"3e3bd5dd-bdd9-eb8e-a1a1-4ef2eb047813:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-0.jsonl": {"stamp":"6215 1798681022919.2217 2311605","format":"claude-code","cursor":{"end":6215,"check":"07bb7ab01103","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"4994b8a3-11bf-1a06-7498-430c1c68a1e2:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-12.jsonl": {"stamp":"4376 1798681022922.44 2311645","format":"claude-code","cursor":{"end":4376,"check":"3b438d6c83d7","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"1bf42831-af65-6eee-b6cd-ec0dc801562a:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-16.jsonl": {"stamp":"6245 1798681022922.5518 2311646","format":"claude-code","cursor":{"end":6245,"check":"00d031da814f","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"8ccc7639-567e-6983-b559-d61b1575c8c3:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-20.jsonl": {"stamp":"6237 1798681022922.7788 2311647","format":"claude-code","cursor":{"end":6237,"check":"b3e9f8701623","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"e8c0924c-3811-999d-70ba-dadedda772d1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-24.jsonl": {"stamp":"6253 1798681022922.8884 2311648","format":"claude-code","cursor":{"end":6253,"check":"6ba57649d756","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"232d2f0f-f208-3656-8e3b-035daee96d34:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-4.jsonl": {"stamp":"6238 1798681022922.1938 2311643","format":"claude-code","cursor":{"end":6238,"check":"9017de32fe2b","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"fbb0d7e1-e963-af11-d60d-ef9cb2ce27ba:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-8.jsonl": {"stamp":"6227 1798681022922.3142 2311644","format":"claude-code","cursor":{"end":6227,"check":"e86c44ef1333","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"90cd490e-6f9a-2a9a-e33a-cc38cec1346b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-11.jsonl": {"stamp":"2476 1798681022925.0674 2311664","format":"claude-code","cursor":{"end":2476,"check":"564ad69984ce","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"0b834b0d-4010-f071-b98a-3ec8cf074884:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-15.jsonl": {"stamp":"2482 1798681022925.1384 2311665","format":"claude-code","cursor":{"end":2482,"check":"ac8e1e6c1560","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"baf06883-5d3a-7fff-ab3c-3cf39f497be0:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-19.jsonl": {"stamp":"2476 1798681022925.2034 2311666","format":"claude-code","cursor":{"end":2476,"check":"65b9de6f7598","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"588d2c44-91c7-37fd-5742-956c7502d878:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-23.jsonl": {"stamp":"2482 1798681022925.2651 2311667","format":"claude-code","cursor":{"end":2482,"check":"fb016b321896","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"766f6ac9-9040-977b-9390-b323c6f688ac:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-3.jsonl": {"stamp":"2470 1798681022924.9307 2311662","format":"claude-code","cursor":{"end":2470,"check":"b1e921e25b5c","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"dc97d649-59e4-84ff-5bf3-b158ee184413:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-7.jsonl": {"stamp":"2476 1798681022924.9985 2311663","format":"claude-code","cursor":{"end":2476,"check":"801c4615347d","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"c1bdf5c8-5f52-4544-bb08-bc8dd00b1c05:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-stocktake-day-11.jsonl": {"stamp":"2501 1798681022924.7407 2311659","format":"claude-code","cursor":{"end":2501,"check":"6b1a928939eb","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"389d683d-f1b6-ac02-9c85-a13a28647e58:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-stocktake-day-14.jsonl": {"stamp":"2501 1798681022924.803 2311660","format":"claude-code","cursor":{"end":2501,"check":"06e99d0bccae","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"9beb9655-ba1f-0e02-e848-741c970de15f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-stocktake-day-17.jsonl": {"stamp":"2501 1798681022924.8655 2311661","format":"claude-code","cursor":{"end":2501,"check":"d8924e15df97","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"a2494400-9c73-ecfd-028c-fe1605998025:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-stocktake-day-2.jsonl": {"stamp":"2495 1798681022924.5168 2311656","format":"claude-code","cursor":{"end":2495,"check":"ccaa4a9f3e40","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"183daa45-a189-80d8-9028-946ded4607d5:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-stocktake-day-5.jsonl": {"stamp":"2495 1798681022924.603 2311657","format":"claude-code","cursor":{"end":2495,"check":"18814c8da9c0","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"3743db5b-c3bb-00d1-e75d-a697ef36b254:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-stocktake-day-8.jsonl": {"stamp":"2495 1798681022924.6753 2311658","format":"claude-code","cursor":{"end":2495,"check":"83faa4607eaf","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"a2fe91c7-420d-576a-209f-7cfbf3727eb3:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/invoice-day-14.jsonl": {"stamp":"3692 1798681022926.284 2311681","format":"claude-code","cursor":{"end":3692,"check":"ac2c191c4ed7","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"12955e8a-2c10-27cf-7a5e-0f3e1e825eb3:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/invoice-day-15.jsonl": {"stamp":"3692 1798681022926.3936 2311682","format":"claude-code","cursor":{"end":3692,"check":"ea7d84fa7b64","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"1ecc5fa4-682c-a839-100a-53107620df29:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/invoice-day-16.jsonl": {"stamp":"3692 1798681022926.4656 2311683","format":"claude-code","cursor":{"end":3692,"check":"84996d3608bc","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"5eb09eb5-e994-9f9a-7134-373d43487ad3:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/invoice-day-17.jsonl": {"stamp":"3692 1798681022926.5422 2311684","format":"claude-code","cursor":{"end":3692,"check":"db7fbc1e28ac","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"5e4af295-da33-a039-50a0-c7b33e3cfe40:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/invoice-day-18.jsonl": {"stamp":"3692 1798681022926.6123 2311685","format":"claude-code","cursor":{"end":3692,"check":"2fbc8c261810","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"8be41457-ad70-9277-c79d-eb35e961b5b1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/invoice-day-19.jsonl": {"stamp":"3692 1798681022926.6838 2311686","format":"claude-code","cursor":{"end":3692,"check":"11ed96c26148","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"1dd1f9f4-1fc5-c8a8-a10f-48501ef7561e:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-20.jsonl": {"stamp":"3687 1798681022926.7527 2311687","format":"claude-code","cursor":{"end":3687,"check":"f70fd907a669","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"a7e42937-ef14-ebd1-76d0-8c3c8186ea5d:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-21.jsonl": {"stamp":"3687 1798681022926.8254 2311688","format":"claude-code","cursor":{"end":3687,"check":"e53cafff5eea","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"2f211d8b-4106-b02a-8405-6f29c9fbdea0:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-22.jsonl": {"stamp":"3687 1798681022926.8928 2311689","format":"claude-code","cursor":{"end":3687,"check":"c7aa97c08e78","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"a61073da-303a-dcf6-2624-e8fd5ae1c45e:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-23.jsonl": {"stamp":"3687 1798681022926.9624 2311690","format":"claude-code","cursor":{"end":3687,"check":"3ce0e8cc5bdf","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"67d3794b-8b18-40c9-3a2d-eadf7e3b2685:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-24.jsonl": {"stamp":"3687 1798681022927.0342 2311691","format":"claude-code","cursor":{"end":3687,"check":"e2d840742a85","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"c0551fdc-c785-1ec6-ccfb-4e349847cd1d:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-25.jsonl": {"stamp":"3687 1798681022927.1035 2311692","format":"claude-code","cursor":{"end":3687,"check":"11cb363ee0a5","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"c2c519b9-9d40-21ab-dd78-8affd81f01c0:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/reindex-day-10.jsonl": {"stamp":"3685 1798681022925.9963 2311677","format":"claude-code","cursor":{"end":3685,"check":"a44932445489","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"5198860b-1152-86b8-5d1c-86353605dab9:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/reindex-day-11.jsonl": {"stamp":"3685 1798681022926.0684 2311678","format":"claude-code","cursor":{"end":3685,"check":"bba65de1de3a","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"9864c06b-f48e-ac73-fd37-6ad365cfe841:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/reindex-day-12.jsonl": {"stamp":"3685 1798681022926.1353 2311679","format":"claude-code","cursor":{"end":3685,"check":"d2ec122041b6","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"41fb5ee0-01c8-5819-2fd4-4a5f9d5b7dc7:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/reindex-day-13.jsonl": {"stamp":"3685 1798681022926.2073 2311680","format":"claude-code","cursor":{"end":3685,"check":"39cfdcc772cf","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"f0bb62b1-73d8-2a3a-7302-62c40bad6ea7:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/reindex-day-8.jsonl": {"stamp":"3676 1798681022925.7456 2311675","format":"claude-code","cursor":{"end":3676,"check":"a0ccb1acce23","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"8d45de5b-7b42-f466-1040-19373cef8f57:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/reindex-day-9.jsonl": {"stamp":"3676 1798681022925.928 2311676","format":"claude-code","cursor":{"end":3676,"check":"4c609bcc0979","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"eb58659e-d03c-2e1b-7792-1f86d732851d:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-29.jsonl": {"stamp":"6000 1798681031798.8801 2311780","format":"claude-code","cursor":{"end":6000,"check":"6aa08732744b","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"d3ae018b-76be-c5ed-21be-c576116e2ff4:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-36.jsonl": {"stamp":"5269 1798681031802.4758 2311781","format":"claude-code","cursor":{"end":5269,"check":"be3a27d2b15b","prompts":1,"searches":0,"again":[[318,444,0],[763,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"c4a92e99-fee0-7191-d73c-156c3f395f8c:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-43.jsonl": {"stamp":"5258 1798681031806.4758 2311782","format":"claude-code","cursor":{"end":5258,"check":"fb6bfb93bca1","prompts":1,"searches":0,"again":[[303,444,0],[748,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"20581fe0-f40a-7a51-84d6-80bca633c530:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-50.jsonl": {"stamp":"5255 1798681031810.4758 2311783","format":"claude-code","cursor":{"end":5255,"check":"2ed23f6d46c4","prompts":1,"searches":0,"again":[[303,444,0],[748,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"d06a8703-8657-d0b8-cb00-4a06490ec7b5:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-57.jsonl": {"stamp":"5250 1798681031814.4758 2311784","format":"claude-code","cursor":{"end":5250,"check":"c14441663350","prompts":1,"searches":0,"again":[[300,444,0],[745,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"a972c817-072e-0489-2585-c94b99de4707:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-28.jsonl": {"stamp":"6182 1798681031782.4758 2311775","format":"claude-code","cursor":{"end":6182,"check":"18017de5672f","prompts":1,"searches":0,"again":[[325,443,0],[769,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"e3978e54-4d30-744b-23a1-7777aa2de892:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-35.jsonl": {"stamp":"6240 1798681031782.4758 2311776","format":"claude-code","cursor":{"end":6240,"check":"c299ac0fde19","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"2bd6afad-333e-7bfe-585f-faffad70c5f1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-42.jsonl": {"stamp":"6185 1798681031782.4758 2311777","format":"claude-code","cursor":{"end":6185,"check":"eea118b487fc","prompts":1,"searches":0,"again":[[326,443,0],[770,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"d1abeca9-0c3f-dd74-6555-f11422a5020b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-49.jsonl": {"stamp":"6195 1798681031790.4758 2311778","format":"claude-code","cursor":{"end":6195,"check":"904bdd77b9c9","prompts":1,"searches":0,"again":[[334,443,0],[778,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"df785c8e-c719-98e0-275c-11e89d47315f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-56.jsonl": {"stamp":"6182 1798681031794.4758 2311779","format":"claude-code","cursor":{"end":6182,"check":"9ec9fbfcf406","prompts":1,"searches":0,"again":[[325,443,0],[769,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"e63d8576-8bac-3453-7a9b-a535c80d2537:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-31.jsonl": {"stamp":"3389 1798681031838.8044 2311790","format":"claude-code","cursor":{"end":3389,"check":"f16905dc87b0","prompts":1,"searches":0,"again":[[312,449,0],[762,462,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"9e30ea16-be04-295d-a975-75a0a5abffea:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-45.jsonl": {"stamp":"3395 1798681031842.4758 2311791","format":"claude-code","cursor":{"end":3395,"check":"2740b125147c","prompts":1,"searches":0,"again":[[318,449,0],[768,462,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"3a634d39-1d1d-15af-db18-5a0a5aad8844:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-59.jsonl": {"stamp":"3389 1798681031846.4758 2311792","format":"claude-code","cursor":{"end":3389,"check":"d6c9a375400c","prompts":1,"searches":0,"again":[[312,449,0],[762,462,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"c7802dab-a9f8-42a2-98bf-89e7fd540015:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-100.jsonl": {"stamp":"7105 1798681027438.9507 2311774","format":"claude-code","cursor":{"end":7105,"check":"9cc6456da9c7","prompts":1,"searches":0,"again":[[3696,423,0],[4120,436,0]],"folder":"{{root}}/home/code/depot","lastPrompt":"af1140a5-ccc0-3ae9-f725-45ab9660a255:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-95.jsonl": {"stamp":"7088 1798681027435.9517 2311769","format":"claude-code","cursor":{"end":7088,"check":"0b41c00f59c2","prompts":1,"searches":0,"again":[[3687,422,0],[4110,435,0]],"folder":"{{root}}/home/code/depot","lastPrompt":"a4e30a1d-1180-8523-9f3d-f0a2962d6f44:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-96.jsonl": {"stamp":"7088 1798681027438.1514 2311770","format":"claude-code","cursor":{"end":7088,"check":"d89151a61b0d","prompts":1,"searches":0,"again":[[3687,422,0],[4110,435,0]],"folder":"{{root}}/home/code/depot","lastPrompt":"2c9d26f1-d42c-9503-6d58-d26302b5185c:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-97.jsonl": {"stamp":"7088 1798681027438.3657 2311771","format":"claude-code","cursor":{"end":7088,"check":"9637320a21ed","prompts":1,"searches":0,"again":[[3687,422,0],[4110,435,0]],"folder":"{{root}}/home/code/depot","lastPrompt":"8410c74f-382e-03b5-ba08-c9c22e403d5f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-98.jsonl": {"stamp":"7088 1798681027438.5552 2311772","format":"claude-code","cursor":{"end":7088,"check":"7e9cec8e7954","prompts":1,"searches":0,"again":[[3687,422,0],[4110,435,0]],"folder":"{{root}}/home/code/depot","lastPrompt":"48e0ceee-f507-3b9c-e443-5df4c2546110:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/labels-day-99.jsonl": {"stamp":"7088 1798681027438.7654 2311773","format":"claude-code","cursor":{"end":7088,"check":"9baeaa1f1c83","prompts":1,"searches":0,"again":[[3687,422,0],[4110,435,0]],"folder":"{{root}}/home/code/depot","lastPrompt":"faaca605-bc8c-fa13-4cde-97e998eefa45:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-30.jsonl": {"stamp":"5177 1798681031818.7817 2311785","format":"claude-code","cursor":{"end":5177,"check":"0df4c4c53326","prompts":1,"searches":0,"again":[[309,446,0],[756,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"322f9349-c45b-268f-284b-2cfbbe141935:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-37.jsonl": {"stamp":"5184 1798681031822.4758 2311786","format":"claude-code","cursor":{"end":5184,"check":"beac0eda5e44","prompts":1,"searches":0,"again":[[316,446,0],[763,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"6652e1e3-54d2-9859-0463-9fd137bc7827:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-44.jsonl": {"stamp":"5185 1798681031826.4758 2311787","format":"claude-code","cursor":{"end":5185,"check":"3067e5fd11ec","prompts":1,"searches":0,"again":[[317,446,0],[764,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"9ada476f-f7cf-c986-6804-ed0c9d0c8d11:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-51.jsonl": {"stamp":"5177 1798681031830.4758 2311788","format":"claude-code","cursor":{"end":5177,"check":"93d85551c876","prompts":1,"searches":0,"again":[[309,446,0],[756,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"40d9754c-7bc8-c2cd-7bec-0056eb2a99e3:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-58.jsonl": {"stamp":"5184 1798681031834.4758 2311789","format":"claude-code","cursor":{"end":5184,"check":"ca89c0340789","prompts":1,"searches":0,"again":[[316,446,0],[763,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"5ce728c6-81b6-ca12-981d-d3896d648d4d:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-64.jsonl": {"stamp":"5993 1798681031814.4758 2311800","format":"claude-code","cursor":{"end":5993,"check":"b52f53874f37","prompts":2,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"b7227dc6-acf7-fd6e-8d9e-e6fae8a344f7:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-71.jsonl": {"stamp":"5256 1798681031814.4758 2311801","format":"claude-code","cursor":{"end":5256,"check":"4975edbfaced","prompts":1,"searches":0,"again":[[302,444,0],[747,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"64556fc6-bef9-483b-494d-f2dd7de1a023:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-78.jsonl": {"stamp":"5252 1798681031814.4758 2311802","format":"claude-code","cursor":{"end":5252,"check":"03354542e80d","prompts":1,"searches":0,"again":[[300,444,0],[745,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"ce3cb791-311c-67e9-1d0a-e6ccaff0e35b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-85.jsonl": {"stamp":"5270 1798681031814.4758 2311803","format":"claude-code","cursor":{"end":5270,"check":"6585c95b115f","prompts":1,"searches":0,"again":[[318,444,0],[763,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"96da5e65-7ae7-9c70-959f-f2a93f634da1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-92.jsonl": {"stamp":"5256 1798681031814.4758 2311804","format":"claude-code","cursor":{"end":5256,"check":"f9fe9887c458","prompts":1,"searches":0,"again":[[302,444,0],[747,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"45199998-8753-59ee-36de-805f14f704ae:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-99.jsonl": {"stamp":"5249 1798681031814.4758 2311805","format":"claude-code","cursor":{"end":5249,"check":"2e15c6d9e7a5","prompts":1,"searches":0,"again":[[301,444,0],[746,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"c31efb2e-48e5-b99b-07bd-105e6c862440:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-77.jsonl": {"stamp":"2455 1798681031846.4758 2311813","format":"claude-code","cursor":{"end":2455,"check":"b5922389de42","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"060ee025-f0c3-ab0e-9328-9701de8c079c:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-81.jsonl": {"stamp":"2462 1798681031846.4758 2311814","format":"claude-code","cursor":{"end":2462,"check":"e5dc1bcb1bb5","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"5859d138-b3ba-ef49-e5c0-8ee98349aded:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-85.jsonl": {"stamp":"2455 1798681031846.4758 2311815","format":"claude-code","cursor":{"end":2455,"check":"bc25601c6663","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"9c29317e-d89a-7704-cd59-9436cbf3ba1c:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-89.jsonl": {"stamp":"2462 1798681031846.4758 2311816","format":"claude-code","cursor":{"end":2462,"check":"6155b6df96a3","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"c5fba6a9-c713-0829-ab69-27db03192421:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-93.jsonl": {"stamp":"2455 1798681031846.4758 2311817","format":"claude-code","cursor":{"end":2455,"check":"7e1616b90f9c","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"250b4f8b-6537-2307-df57-27d8075ee702:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-97.jsonl": {"stamp":"2462 1798681031846.4758 2311818","format":"claude-code","cursor":{"end":2462,"check":"378faadd625e","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/bookshop","lastPrompt":"b95f1c97-4be5-e5c3-a108-cacbd694dde8:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-63.jsonl": {"stamp":"6179 1798681031794.4758 2311696","format":"claude-code","cursor":{"end":6179,"check":"a988fc27b6ae","prompts":1,"searches":0,"again":[[324,443,0],[768,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"488ac6ea-4bf8-c279-4b8d-ef12f21b81c1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-70.jsonl": {"stamp":"6191 1798681031794.4758 2311793","format":"claude-code","cursor":{"end":6191,"check":"fb3278e6a573","prompts":1,"searches":0,"again":[[328,443,0],[772,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"1d064801-b027-8bcd-5fed-113de1540272:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-77.jsonl": {"stamp":"6188 1798681031794.4758 2311796","format":"claude-code","cursor":{"end":6188,"check":"45b516b2d784","prompts":1,"searches":0,"again":[[327,443,0],[771,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"2cec1c70-1932-82f6-7555-d30e47281f6e:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-84.jsonl": {"stamp":"6192 1798681031794.4758 2311797","format":"claude-code","cursor":{"end":6192,"check":"e675c7c8c286","prompts":1,"searches":0,"again":[[333,443,0],[777,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"1a5e42cc-cc83-2685-5742-314d88ebabdc:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-91.jsonl": {"stamp":"6191 1798681031794.4758 2311798","format":"claude-code","cursor":{"end":6191,"check":"cb49a58844b5","prompts":1,"searches":0,"again":[[328,443,0],[772,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"ecbe6d94-40b6-3fc4-d395-b7f5eec664b8:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-98.jsonl": {"stamp":"6192 1798681031794.4758 2311799","format":"claude-code","cursor":{"end":6192,"check":"24c5bf3bb3aa","prompts":1,"searches":0,"again":[[333,443,0],[777,456,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"e3b77773-d549-e5b9-db67-dfb8102251f5:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-prices-day-73.jsonl": {"stamp":"3396 1798681031846.4758 2311812","format":"claude-code","cursor":{"end":3396,"check":"a2927126d080","prompts":1,"searches":0,"again":[[318,449,0],[768,462,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"211f176a-1360-56fc-f4d4-3901bf31a2e7:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-100.jsonl": {"stamp":"5196 1798681031834.4758 2311811","format":"claude-code","cursor":{"end":5196,"check":"b823989fb8f8","prompts":1,"searches":0,"again":[[317,447,0],[765,460,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"996c7a1e-e4ac-efd1-1908-72566e38fe4b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-65.jsonl": {"stamp":"5185 1798681031834.4758 2311806","format":"claude-code","cursor":{"end":5185,"check":"e9a5ed55f073","prompts":1,"searches":0,"again":[[317,446,0],[764,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"7c43cd72-287c-7793-e325-b0e933a5468a:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-72.jsonl": {"stamp":"5177 1798681031834.4758 2311807","format":"claude-code","cursor":{"end":5177,"check":"efef436a64cb","prompts":1,"searches":0,"again":[[309,446,0],[756,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"bdaaee99-62c2-1f03-c5f6-23c5e05d0baf:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-79.jsonl": {"stamp":"5184 1798681031834.4758 2311808","format":"claude-code","cursor":{"end":5184,"check":"d934fd2fc55c","prompts":1,"searches":0,"again":[[316,446,0],[763,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"629cfda2-0650-af04-26c0-aa33eba1299c:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-86.jsonl": {"stamp":"5185 1798681031834.4758 2311809","format":"claude-code","cursor":{"end":5185,"check":"4aa8f402ebed","prompts":1,"searches":0,"again":[[317,446,0],[764,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"5c2d46d5-1f30-b3b4-eae6-1617e1ae02b6:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-93.jsonl": {"stamp":"5177 1798681031834.4758 2311810","format":"claude-code","cursor":{"end":5177,"check":"c6e25eb94e06","prompts":1,"searches":0,"again":[[309,446,0],[756,459,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"850bc62a-89a9-fde3-31ae-5c1edbdf55f5:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-106.jsonl": {"stamp":"5268 1798681031814.4758 2311829","format":"claude-code","cursor":{"end":5268,"check":"908130a2277b","prompts":1,"searches":0,"again":[[303,445,0],[749,458,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"7de14fba-c46e-3369-6d63-c77bb9bdb107:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-113.jsonl": {"stamp":"5268 1798681031818.6724 2311830","format":"claude-code","cursor":{"end":5268,"check":"62103a001f05","prompts":1,"searches":0,"again":[[305,445,0],[751,458,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"f4a13330-356f-d758-9321-efbac9bb8a72:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feature-day-120.jsonl": {"stamp":"5271 1798681031818.7817 2311831","format":"claude-code","cursor":{"end":5271,"check":"5f04ecc9e189","prompts":1,"searches":0,"again":[[304,445,0],[750,458,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"d08b99a8-9e60-2500-42af-66e96bfc54f8:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-107.jsonl": {"stamp":"3370 1798681031846.4758 2311835","format":"claude-code","cursor":{"end":3370,"check":"adc7408df710","prompts":1,"searches":0,"again":[[310,447,0],[758,460,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"e5885235-af3b-a3c2-4aa2-9a9f95281694:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-111.jsonl": {"stamp":"3377 1798681031850.5862 2311836","format":"claude-code","cursor":{"end":3377,"check":"dcd5b86960c7","prompts":1,"searches":0,"again":[[317,447,0],[765,460,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"30b4ff0b-4add-70e6-f605-ad1c0f190a2c:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-115.jsonl": {"stamp":"3370 1798681031850.6685 2311837","format":"claude-code","cursor":{"end":3370,"check":"374d333f74e7","prompts":1,"searches":0,"again":[[310,447,0],[758,460,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"7e97b9d0-d9ab-3099-95c1-6e243886f8b7:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-119.jsonl": {"stamp":"3377 1798681031850.7437 2311838","format":"claude-code","cursor":{"end":3377,"check":"1063456b39ef","prompts":1,"searches":0,"again":[[317,447,0],[765,460,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"7c7119c2-2d54-68c6-2095-8cb1340c8937:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-feed-day-123.jsonl": {"stamp":"3370 1798681031850.8198 2311839","format":"claude-code","cursor":{"end":3370,"check":"92eacfd5cd72","prompts":1,"searches":0,"again":[[310,447,0],[758,460,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"bb728a6c-e94c-b142-94c6-6d2cfea9bbd7:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-105.jsonl": {"stamp":"6211 1798681031794.4758 2311694","format":"claude-code","cursor":{"end":6211,"check":"275182cac23f","prompts":1,"searches":0,"again":[[331,444,0],[776,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"e503f7d7-fc07-0634-fc8a-9f548d124e8f:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-112.jsonl": {"stamp":"6196 1798681031798.7664 2311754","format":"claude-code","cursor":{"end":6196,"check":"b7e5e29844c9","prompts":1,"searches":0,"again":[[326,444,0],[771,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"c61baebe-6a9a-95b3-adcc-7d80ba34d5ef:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-bookshop/bookshop-migration-day-119.jsonl": {"stamp":"6196 1798681031798.8801 2311828","format":"claude-code","cursor":{"end":6196,"check":"dfda6c692ac0","prompts":1,"searches":0,"again":[[326,444,0],[771,457,0]],"folder":"{{root}}/home/code/bookshop","lastPrompt":"788ed9c6-2d29-a340-257d-d30fad2d44d7:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/audit-day-120.jsonl": {"stamp":"3688 1798681031852.292 2311846","format":"claude-code","cursor":{"end":3688,"check":"aad6586a4172","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"76fb85f6-0e6e-e9cd-7d1e-c5630f01b392:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/audit-day-121.jsonl": {"stamp":"3688 1798681031852.3618 2311847","format":"claude-code","cursor":{"end":3688,"check":"b72f612decaa","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"9efb96c9-2418-9d23-741d-4b198ed2f93c:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/audit-day-122.jsonl": {"stamp":"3688 1798681031852.4292 2311848","format":"claude-code","cursor":{"end":3688,"check":"56a94daa66f3","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"adaf09ab-1dc6-e3af-4259-cade68c229a5:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/audit-day-123.jsonl": {"stamp":"3688 1798681031852.4976 2311849","format":"claude-code","cursor":{"end":3688,"check":"71a06c36221a","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"080b64b6-ca66-b8ba-a40d-47639546bd95:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/catalog-day-110.jsonl": {"stamp":"3701 1798681031850.8198 2311840","format":"claude-code","cursor":{"end":3701,"check":"ffc671eee766","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"d8e32c5b-2223-f8b1-c5b9-fef714af13a3:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/catalog-day-111.jsonl": {"stamp":"3701 1798681031851.8948 2311841","format":"claude-code","cursor":{"end":3701,"check":"c22913a3678c","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"1a459b89-ad16-633f-eb02-e58b9a3c970a:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/catalog-day-112.jsonl": {"stamp":"3701 1798681031851.978 2311842","format":"claude-code","cursor":{"end":3701,"check":"efb582ab62d2","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"dc7e98ea-a271-eb3e-6fb5-9fcd1f59e343:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/catalog-day-113.jsonl": {"stamp":"3701 1798681031852.0527 2311843","format":"claude-code","cursor":{"end":3701,"check":"ee3566568601","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"0390b32d-1d53-75c0-cdf8-4fc982a7130a:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/catalog-day-114.jsonl": {"stamp":"3701 1798681031852.1487 2311844","format":"claude-code","cursor":{"end":3701,"check":"dc76514ad8f7","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"c2713618-a170-9d56-677d-26687edf9b92:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/catalog-day-115.jsonl": {"stamp":"3701 1798681031852.2222 2311845","format":"claude-code","cursor":{"end":3701,"check":"c6f2c21998c5","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"1b9e843a-c1c2-bdd3-5438-d249cf34b4ce:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-107.jsonl": {"stamp":"5197 1798681031834.4758 2311832","format":"claude-code","cursor":{"end":5197,"check":"1ed17f6d1bbf","prompts":1,"searches":0,"again":[[318,447,0],[766,460,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"55da6edf-f002-66fb-de43-4603f1a22c46:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-114.jsonl": {"stamp":"5189 1798681031838.7122 2311833","format":"claude-code","cursor":{"end":5189,"check":"589c3e99e703","prompts":1,"searches":0,"again":[[310,447,0],[758,460,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"925d48b5-bea7-e995-2b6c-11ca033813c1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-field-notes/field-notes-release-day-121.jsonl": {"stamp":"5196 1798681031838.8044 2311834","format":"claude-code","cursor":{"end":5196,"check":"eeec75dec7ce","prompts":1,"searches":0,"again":[[317,447,0],[765,460,0]],"folder":"{{root}}/home/code/field-notes","lastPrompt":"5b6d287e-5a8c-3219-cd89-c879b51942a5:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/backup-105.jsonl": {"stamp":"2768 1798681033742.4758 2311733","format":"claude-code","cursor":{"end":2768,"check":"d8a2975b05bc","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"582b9881-5bb0-4b09-db76-76c8c5a1bdf3:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/backup-108.jsonl": {"stamp":"2768 1798681033746.2708 2311850","format":"claude-code","cursor":{"end":2768,"check":"72c0bbd5b7a1","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"f44e01ca-593f-b7c9-8c6c-9eb70c792c6e:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/backup-111.jsonl": {"stamp":"2768 1798681033746.348 2311852","format":"claude-code","cursor":{"end":2768,"check":"6eeba570ac31","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"d71a693e-ab47-4ce6-0eec-4f9d2a79ae1b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/backup-114.jsonl": {"stamp":"2768 1798681033746.418 2311855","format":"claude-code","cursor":{"end":2768,"check":"13147d083d7d","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"7bc40cfa-64a9-0ba7-1484-56012d2fcd6b:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/backup-117.jsonl": {"stamp":"2768 1798681033746.491 2311856","format":"claude-code","cursor":{"end":2768,"check":"5385ec832f3d","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"d354e76c-c86f-89b6-f8dd-dc6dd1d6e4e1:0"}},
      "{{root}}/home/.claude/projects/{{root-in-name}}-home-code-depot/backup-120.jsonl": {"stamp":"2768 1798681033746.562 2311857","format":"claude-code","cursor":{"end":2768,"check":"4ca1561ee17c","prompts":1,"searches":0,"again":[],"folder":"{{root}}/home/code/depot","lastPrompt":"d1f73a5b-2ec9-e9bf-380c-7dd65f4323a2:0"}}
    }}
  state/cases/add-migration/add-migration-loads-2c194c.json: |
    {
      "id": "add-migration-loads-2c194c",
      "kind": "route",
      "skill": "add-migration",
      "project": "bookshop",
      "split": "development",
      "prompt": "add a migration for the series column",
      "expected_route": {
        "primary": "add-migration"
      }
    }
  state/cases/add-migration/add-migration-loads-40b4be.json: |
    {
      "id": "add-migration-loads-40b4be",
      "kind": "route",
      "skill": "add-migration",
      "project": "bookshop",
      "split": "development",
      "prompt": "add a migration for the isbn column",
      "expected_route": {
        "primary": "add-migration"
      }
    }
  state/cases/add-migration/add-migration-loads-5689db.json: |
    {
      "id": "add-migration-loads-5689db",
      "kind": "route",
      "skill": "add-migration",
      "project": "bookshop",
      "split": "development",
      "prompt": "添加数据库迁移：language 字段",
      "expected_route": {
        "primary": "add-migration"
      }
    }
  state/cases/add-migration/add-migration-loads-5ba493.json: |
    {
      "id": "add-migration-loads-5ba493",
      "kind": "route",
      "skill": "add-migration",
      "project": "bookshop",
      "split": "development",
      "prompt": "add a migration for a subtitle column on books",
      "expected_route": {
        "primary": "add-migration"
      }
    }
  state/cases/add-migration/add-migration-loads-63e106.json: |
    {
      "id": "add-migration-loads-63e106",
      "kind": "route",
      "skill": "add-migration",
      "project": "bookshop",
      "split": "development",
      "prompt": "please add a migration for the weight column",
      "expected_route": {
        "primary": "add-migration"
      }
    }
  state/cases/add-migration/add-migration-loads-fbdcf6.json: |
    {
      "id": "add-migration-loads-fbdcf6",
      "kind": "route",
      "skill": "add-migration",
      "project": "bookshop",
      "split": "development",
      "prompt": "添加数据库迁移：edition 字段",
      "expected_route": {
        "primary": "add-migration"
      }
    }
  state/cases/import-supplier-prices/import-supplier-prices-loads-7a15c4.json: |
    {
      "id": "import-supplier-prices-loads-7a15c4",
      "kind": "route",
      "skill": "import-supplier-prices",
      "project": "bookshop",
      "split": "development",
      "prompt": "import the supplier prices again",
      "expected_route": {
        "primary": "import-supplier-prices"
      }
    }
  state/cases/import-supplier-prices/import-supplier-prices-loads-d6fda9.json: |
    {
      "id": "import-supplier-prices-loads-d6fda9",
      "kind": "route",
      "skill": "import-supplier-prices",
      "project": "bookshop",
      "split": "development",
      "prompt": "import the supplier prices",
      "expected_route": {
        "primary": "import-supplier-prices"
      }
    }
  state/cases/import-supplier-prices/import-supplier-prices-near-miss-2f9866.json: |
    {
      "id": "import-supplier-prices-near-miss-2f9866",
      "kind": "route",
      "skill": "import-supplier-prices",
      "project": "bookshop",
      "prompt": "you forgot the changelog again, update the changelog",
      "must_not_select": [
        "import-supplier-prices"
      ]
    }
  state/cases/print-labels/print-labels-loads-87b54c.json: |
    {
      "id": "print-labels-loads-87b54c",
      "kind": "route",
      "skill": "print-labels",
      "project": "depot",
      "split": "development",
      "prompt": "print labels",
      "expected_route": {
        "primary": "print-labels"
      }
    }
  state/cases/publish-site/publish-site-loads-d5ec14.json: |
    {
      "id": "publish-site-loads-d5ec14",
      "kind": "route",
      "skill": "publish-site",
      "project": "field-notes",
      "split": "development",
      "prompt": "publish the site",
      "expected_route": {
        "primary": "publish-site"
      }
    }
  state/cases/rebuild-search/rebuild-search-loads-701816.json: |
    {
      "id": "rebuild-search-loads-701816",
      "kind": "route",
      "skill": "rebuild-search",
      "project": "depot",
      "split": "development",
      "prompt": "rebuild search",
      "expected_route": {
        "primary": "rebuild-search"
      }
    }
  state/cases/reconcile-stocktake/reconcile-stocktake-loads-602de6.json: |
    {
      "id": "reconcile-stocktake-loads-602de6",
      "kind": "route",
      "skill": "reconcile-stocktake",
      "project": "bookshop",
      "split": "development",
      "prompt": "reconcile the stocktake for aisle A",
      "expected_route": {
        "primary": "reconcile-stocktake"
      }
    }
  state/cases/send-invoices/send-invoices-loads-501992.json: |
    {
      "id": "send-invoices-loads-501992",
      "kind": "route",
      "skill": "send-invoices",
      "project": "depot",
      "split": "development",
      "prompt": "send invoices",
      "expected_route": {
        "primary": "send-invoices"
      }
    }
  state/cases/sync-distributor-feed/sync-distributor-feed-loads-0ff993.json: |
    {
      "id": "sync-distributor-feed-loads-0ff993",
      "kind": "route",
      "skill": "sync-distributor-feed",
      "project": "bookshop",
      "split": "development",
      "prompt": "sync the distributor feed",
      "expected_route": {
        "primary": "sync-distributor-feed"
      }
    }
  state/cases/translate-catalog/translate-catalog-loads-670800.json: |
    {
      "id": "translate-catalog-loads-670800",
      "kind": "route",
      "skill": "translate-catalog",
      "project": "depot",
      "split": "development",
      "prompt": "translate the catalog",
      "expected_route": {
        "primary": "translate-catalog"
      }
    }
  state/config.yaml: |
    limits:
      calls: 30
    prove:
      patches: false
  state/hooks/briefing: |
    briefing	1	{{root}}/state/schedule/pause.json
    folder	{{root}}/home/code/bookshop	bookshop
    folder	{{root}}/home/code/depot	depot
    folder	{{root}}/home/code/field-notes	field-notes
    folder	{{root}}/home/code/till	till
    heading	bookshop	Lessons from earlier conversations in bookshop (skill-harvester):
    line	bookshop	bookshop-lessons	c12e006e	- Without being asked, update `CHANGELOG.md` before committing; the person keeps having to say \"you forgot to update the changelog\".
    line	bookshop	bookshop-lessons	c5b9ede9	- `npx playwright test` fails with `browserType.launch: Missing X server or $DISPLAY`. Run `pnpm e2e:headless` instead.
    heading	till	Lessons from earlier conversations in till (skill-harvester):
    line	till	till-lessons	c987e3f9	- Keep amounts in whole cents.
    heading	depot	Lessons from earlier conversations in depot (skill-harvester):
    line	depot	rebuild-search	c1541bd3	- In the work of the skill rebuild-search: `just reindex` fails with `schema.lock is out of date`. Run `just relock`, then retry.
    new	f8cb03009a5df7fb	sync-distributor-feed
    late	1778716799	No successful harvest since 2026-05-10; harvest doctor says why.
    proposal	Waiting: \"Revise print-labels\". Read it with harvest review, or take it: harvest accept revision-e07bb7
  state/hooks/given/bookshop-feature-day-106: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-113: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-120: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-29: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-36: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-43: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-50: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-57: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-64: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-71: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-78: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-85: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-92: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/given/bookshop-feature-day-99: |
    start	bookshop-lessons	c12e006e
    start	bookshop-lessons	c5b9ede9
    start	add-migration	cc883259
  state/hooks/told: |
    4ca0da886bd0e74d	1798681027
    41f5739e8f61e423	1798681027
    4fad944ca075b129	1798681027
    6cbc8cd434c9ffde	1798681027
    6371fda8233cb69a	1798681027
    cbc91d50380eac1e	1798681027
    ee18daa0a9216e30	1798681027
    18ca4e94d9b1e186	1798681027
    late	1798681027
  state/loop-work/20261231-013715.701-shelves-13744/locks/run.holder: harvest loop (process 13744, since 2026-12-31T01:37:15.718Z)
  state/loop-work/20261231-013715.701-shelves-13744/locks/run.lock: ""
  state/loops/20261231-013715.701-shelves-13744/round-1/count/try-1/input.json: |
    {
      "command": "test -e go && echo counted",
      "round": 1,
      "attempt": 1,
      "inputs": [
        {
          "from": "open",
          "text": ""
        }
      ],
      "findings": "",
      "previous": ""
    }
  state/loops/20261231-013715.701-shelves-13744/round-1/count/try-1/output.txt: ""
  state/loops/20261231-013715.701-shelves-13744/round-1/count/try-1/result.json: |
    {
      "status": "failed",
      "detail": "Exit status 1.",
      "costUsd": 0
    }
  state/loops/20261231-013715.701-shelves-13744/round-1/open/try-1/input.json: |
    {
      "command": "echo opened >> shelves.log",
      "round": 1,
      "attempt": 1,
      "inputs": [],
      "findings": "",
      "previous": ""
    }
  state/loops/20261231-013715.701-shelves-13744/round-1/open/try-1/output.txt: ""
  state/loops/20261231-013715.701-shelves-13744/round-1/open/try-1/result.json: |
    {
      "status": "ok",
      "detail": "Exit status 0.",
      "costUsd": 0
    }
  state/loops/20261231-013715.701-shelves-13744/round-1/round.json: |
    {
      "round": 1,
      "steps": [
        {
          "phase": "open",
          "what": "run",
          "result": "done",
          "ms": 74
        },
        {
          "phase": "count",
          "what": "run",
          "result": "failed",
          "why": "Exit status 1.",
          "ms": 74
        }
      ],
      "ending": "\"count\" failed. Exit status 1."
    }
  state/loops/20261231-013715.701-shelves-13744/run.json: |
    {
      "version": 1,
      "file": "{{root}}/home/code/depot/shelves.yaml",
      "cwd": "{{root}}/home/code/depot",
      "digest": "c77548330217b6bc",
      "masked": [],
      "state": {
        "round": 1,
        "elapsedMs": 163.07667700000002,
        "spentUsd": 0,
        "steps": [
          {
            "phase": "open",
            "what": "run",
            "result": "done",
            "ms": 74
          },
          {
            "phase": "count",
            "what": "run",
            "result": "failed",
            "why": "Exit status 1.",
            "ms": 74
          }
        ],
        "phases": [
          {
            "id": "open",
            "next": "done",
            "attempts": 1,
            "failures": 0,
            "output": "",
            "kept": [],
            "findings": [],
            "returns": 0
          },
          {
            "id": "count",
            "next": "run",
            "attempts": 1,
            "failures": 0,
            "output": "",
            "kept": [],
            "findings": [],
            "returns": 0,
            "failure": "Exit status 1."
          }
        ],
        "stop": {
          "by": "pause",
          "why": "\"count\" failed. Exit status 1."
        }
      }
    }
  state/loops/20261231-013715.701-shelves-13744/summary.md: |
    # shelves

    Stopped by **pause** after 1 round, 0.2s. "count" failed. Exit status 1.

    ## Plan

        shelves: sequential; at most 2 rounds, 1h
        
          1  open: $ echo opened >> shelves.log
          ▼
          2  count: $ test -e go && echo counted
          │    needs: open
          │    on failure: pause
          ▼
        goal Count the shelves.
               met by: $ grep -q counted
               ↺ otherwise back to the beginning; data: overwrite

    ## [Round 1](round-1/)

    | phase | step | result | time | why |
    | --- | --- | --- | --- | --- |
    | open | run | done | 0.1s |  |
    | count | run | failed | 0.1s | Exit status 1. |

    "count" failed. Exit status 1.
  state/profile.yaml: |
    # Who skills are written for. Sections: expertise, learning, interests, likes, dislikes.
    # Edit freely: an entry can be one plain line, and your comments stay.

    expertise:
      - text: bookkeeping
        source: hand
        confirmed: 2026-01-05
  state/schedule/curate-as-of.json: |
    {
      "succeededAt": 1778457599999,
      "failures": 0
    }
  state/schedule/harvest-as-of.json: |
    {
      "succeededAt": 1778457599999,
      "failures": 0
    }
  state/unpublished/{{library-id}}/drafts/translate-catalog/SKILL.md: |
    ---
    name: translate-catalog
    description: 'Translate the catalog in depot: run pnpm glossary, pnpm i18n:fill and pnpm i18n:pack. Use when the person says "translate the catalog"; or on "glossary not compiled".'
    metadata:
      author: auto
      status: draft
      created: "2026-05-10"
    ---

    # Translate the catalog

    ## Procedure

    1. Run `pnpm glossary`.
    2. Run `pnpm i18n:fill`.
    3. Run `pnpm i18n:pack`.

    ## Pitfalls

    - `pnpm i18n:fill` fails with `glossary not compiled`. Run `pnpm glossary`, then retry.

    ## Verification

    - `pnpm i18n:pack` exits with status 0.
  state/unpublished/{{library-id}}/rejected/send-invoices/SKILL.md: |
    ---
    name: send-invoices
    description: 'Send invoices in depot: run rake period:open, rake bills:send and rake bills:pdf. Use when the person says "send invoices"; or on "no fiscal period is open".'
    metadata:
      author: auto
      status: active
      created: "2026-01-31"
    ---

    # Send invoices

    ## Procedure

    1. Run `rake period:open`.
    2. Run `rake bills:send`.
    3. Run `rake bills:pdf`.

    ## Pitfalls

    - `rake bills:send` fails with `no fiscal period is open`. Run `rake period:open`, then retry.

    ## Verification

    - `rake bills:pdf` exits with status 0.
  state/voice.yaml: |
    # How skills are written for you. Sections: language, length, use, avoid, private (names to keep out).
    # Edit freely: an entry can be one plain line, and your comments stay.

    private:
      - text: Acme Books
        standIn: <client>
        source: hand
        confirmed: 2026-01-05

    length:
      - text: short
        source: rejection
        confirmed: 2026-02-02
        evidence:
          - at: 2026-02-02
            rejected: send-invoices
            quote: too long
