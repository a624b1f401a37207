# Reads the event from stdin, and answers with the lessons that are due. Lessons come in their order of rank.
#   limits  characters at the start, for one call, and for a conversation
#   lessons  project  skill  file                   a skill whose lines without a tag are told at the start
#   lesson  project  skill  file  id  flags  text   flags: start, stops, person, job. Only a line with no id has a text

{ EVENT = EVENT "," $0 }

END { main(ENVIRON["MOMENT"]) }

function main(moment,    session, name, reply, message) {
  session = field("session_id")
  name = field("hook_event_name")
  AGENT = field("agent_id")
  if (AGENT == "" && name == "SubagentStart") AGENT = ENVIRON["PID"] ""
  if (session !~ /^[A-Za-z0-9_-][A-Za-z0-9._-]*$/ || name == "" || AGENT ~ /[\t\n]/) return
  NOTES = ENVIRON["FOLDER"] "/given/" session
  readBriefing(ENVIRON["BRIEFING"])
  cells("limits", 1, LIMIT)
  CWD = slashed(field("cwd"))
  if (!isExcluded(CWD)) {
    PROJECT = projectOf(CWD)
    readNotes()
    if (moment == "start") atStart(field("source"))
    else if (moment == "prompt") atPrompt(field("prompt"))
    else if (moment == "before") beforeCommand(field("command"))
    else if (moment == "batch") onError(refusals(EVENT, "\"tool_response\": ?\"<tool_use_error>"))
    else afterCall(field("tool_name"), name == "PostToolUseFailure")
  }

  if (STOPS) {
    SAID = "skill-harvester stopped this, once:" SAID "\nThe same command will go through if it is run again."
    reply = "\"permissionDecision\":\"deny\",\"permissionDecisionReason\":" encode(SAID)
  } else if (SAID != "") reply = "\"additionalContext\":" encode("Lessons (skill-harvester):" SAID)
  if (reply != "") reply = "\"hookSpecificOutput\":{\"hookEventName\":" encode(name) "," reply "}"
  if (moment == "start" && field("source") == "startup" && (message = news()) != "")
    reply = reply (reply == "" ? "" : ",") "\"systemMessage\":" encode("skill-harvester:" message)
  if (reply != "") print "{" reply "}"
}

# A resumed conversation still holds what it was told. A compacted or cleared one does not.
function atStart(source,    n, row, at, known, text) {
  if (source != "" && source != "resume" && firstLine(NOTES) != "") {
    writeNote("reset", "-", source)
    readNotes()
  }
  for (n = 1; n <= ROWS["lesson"]; n++) if (ROW["lesson", n] !~ /\t$/ && cells("lesson", n, row)) known[row[3], row[6]]
  # Lines that the person has written or reworded since the briefing was built.
  for (n = 1; n <= ROWS["lessons"] && source != "resume"; n++) {
    if (!cells("lessons", n, row) || row[1] != "" && row[1] != PROJECT) continue
    readSkill(row[3])
    for (at = 1; at <= PLAINS[row[3]]; at++) {
      text = "\n- " PLAIN[row[3], at]
      if ((row[3], PLAIN[row[3], at]) in known || characters(SAID text) > LIMIT[1] + 0) continue
      writeNote("start", row[2], "-", characters(text))
      SAID = SAID text
    }
  }
  for (n = 1; n <= ROWS["lesson"]; n++) if (ROW["lesson", n] ~ /\tstart[a-z ]*\t[^\t]*$/) tell(n, "start")
}

function atPrompt(prompt,    found) {
  if (prompt ~ /^<task-notification/) return
  matchPrompt(prompt, found)
  tellAll(found, "prompt")
}

# Every lesson that would stop the command does so in the one answer, or the retry would be stopped too.
function beforeCommand(command,    found, commits, done, n) {
  matchCommand("command", command, found)
  matchCommand("commit", command, commits)
  matchCommand("needs-command", command, done)
  for (n = 1; n <= ROWS["lesson"]; n++) {
    if (n in found && load(n) && mayStop()) stop("")
    if (!(n in commits) || !load(n) || !OWED[ID] || n in done && done[n] < commits[n]) continue
    if (mayStop()) stop("Not yet done for this commit: ")
    else if (!(("command", ID) in NOTED) && claim("command", SKILL, ID, characters(WORDING), 1))
      SAID = SAID "\n- Not yet done for this commit: " WORDING
  }
  tellAll(found, "command")
}

function afterCall(tool, hasFailed,    output, command, done, n) {
  if (tool != "Bash" && tool != "PowerShell") {
    if (!hasFailed) return afterFile(tool != "Read")
    output = rawField(EVENT, "error")
    return onError(output ~ /^<tool_use_error>/ ? refusals(output, "^<tool_use_error>") : output)
  }
  command = field("command")
  matchCommand("needs-command", command, done)
  for (n in done) if (!(hasFailed && done[n] == COMMANDS) && load(n) && OWED[ID]) writeNote("done", SKILL, ID)
  onError(hasFailed ? "\"" rawField(EVENT, "error") : after(EVENT, "tool_response"), command, hasFailed)
}

function afterFile(hasChanged,    path, found, done, owed, n) {
  if ((path = field("file_path")) == "" && (path = field("notebook_path")) == "") return
  path = slashed(path ~ /^(\/|\\\\|[A-Za-z]:)/ ? path : CWD "/" path)
  # A file outside the project gets only the lessons that hold everywhere.
  if (projectOf(parentOf(path)) != PROJECT || isExcluded(parentOf(path))) PROJECT = ""
  if (!TOPS) TOP[++TOPS] = index(path, CWD "/") == 1 ? CWD : ""
  for (n = 1; n <= TOPS; n++) {
    matchPath("edit", substr(path, length(TOP[n]) + 2), found)
    matchPath("needs-file", substr(path, length(TOP[n]) + 2), done)
  }
  for (n = 1; n <= ROWS["commit"] && hasChanged; n++) {
    owed = OWNER["commit", n]
    if (!(owed in found || owed in done) || !load(owed)) continue
    if (OWED[ID] + 0 == (owed in done)) writeNote(owed in done ? "done" : "owed", SKILL, ID)
  }
  tellAll(found, "edit")
}

# An Edit or Skill call that is refused fires no hook of its own. Only the first line of each refusal is its error.
function refusals(text, opening,    count, parts, part, errors) {
  count = split(text, parts, opening)
  for (part = 2; part <= count; part++) {
    match(parts[part], /\\n|<\/tool_use_error>|$/)
    errors = errors "\\n" substr(parts[part], 1, RSTART - 1)
  }
  return errors
}

# Output can be long, so it stays escaped, as the errors in the briefing are.
function onError(output, command, hasFailed,    n, error, found) {
  if (index(output, "\\u")) {
    gsub(/\\u001b\[[0-9;]*[A-Za-z]/, "", output)
    output = decodeUnicode(output)
  }
  for (n = 1; n <= ROWS["error"]; n++) {
    error = ROW["error", n]
    if (index(output, error) && !isQuoted(error, output, command, hasFailed)) found[OWNER["error", n]] = 1
  }
  tellAll(found, "output")
}

# Whether the error is only part of a file, diff or log that the command shows.
function isQuoted(error, output, command, hasFailed,    n, at, program, programs, shows, others, count, lines) {
  parseShell(command)
  for (n = 1; n <= COMMANDS; n++) {
    for (at = 1; at <= WORDS[n] && isAssignment(TEXT[n, at]); ) at++
    if (at > WORDS[n]) continue
    program = tolower(baseName(TEXT[n, at]))
    if (program ~ /^[a-z]+$/) programs = programs "|" program
    if (program == "git" || program == "gh") while (at < WORDS[n] && at < 5) program = program " " TEXT[n, ++at]
    if (program ~ /^(cat|bat|nl|head|tail|less|more|sed|awk|[ef]?grep|rg|jq|yq|diff|type|gc|get-content|select-string)$/ ||
        program ~ /^(git|gh) (.* )?(show|diff|log|grep|blame|view)( |$)/) shows += !PIPED[n]
    else if (program ~ /^(echo|printf|find|xargs)$/) shows += index(command, decode(error)) || program == "xargs"
    else if (program !~ /^(cd|ls|pwd|wc|sort|uniq|cut|tr|true|false|exit|test|\[|git (.* )?status.*)$/) others++
  }
  if (!shows || others && !index(command, "SKILL.md")) return 0
  # The shell and the showing program put their own name before their own errors, and a failure ends with its cause.
  count = split(output, lines, /\\n|"std(out|err)": ?"|^"/)
  while (count > 1 && lines[count] == "") count--
  for (n = 1; n <= count; n++)
    if (index(lines[n], error) && (hasFailed && n == count || lines[n] ~ "^(/[a-z/]*)?([(]eval[)]|(ba|z|da)?sh" programs "):"))
      return 0
  return 1
}

# Sets SKILL, ID, FLAGS and WORDING. False for another project's lesson, and for a line that is gone.
function load(n,    row, key, at) {
  cells("lesson", n, row)
  if (row[1] != "" && row[1] != PROJECT) return 0
  SKILL = row[2]
  ID = row[4]
  FLAGS = row[5]
  readSkill(row[3])
  key = row[6] == "" || LINE[row[3], ID] != "" ? ID : "=" row[6]
  # Words may have been added to a line that has no id. At the start it is then told as a new one.
  for (at = 1; row[6] != "" && FLAGS !~ /start/ && LINE[row[3], key] == "" && at <= NO_IDS[row[3]]; at++)
    if (index(NO_ID[row[3], at], substr(row[6], 1, length(row[6]) - 1))) key = "=" NO_ID[row[3], at]
  WORDING = LINE[row[3], key]
  if (WORDING == "") return 0
  if (TAG[row[3], key] !~ /stops["']?: *(true|yes|on|y)/) sub(/stops/, "", FLAGS)
  if (FLAGS ~ /job/) WORDING = WORDING " (See the skill " SKILL ".)"
  return 1
}

function mayStop() {
  return FLAGS ~ /stops/ && !(("stop", ID) in NOTED)
}

function stop(opening) {
  if (!claim("stop", SKILL, ID, 0, 1)) return
  STOPS++
  SAID = SAID "\n- " opening WORDING
}

function tellAll(found, via,    n) {
  for (n = 1; n <= ROWS["lesson"]; n++) if (n in found) tell(n, via)
}

# A lesson that finds no room in one call is not noted, and so comes with the next that matches.
function tell(n, via,    text, size) {
  if (!load(n) || ID in TOLD) return
  size = characters(text = "\n- " WORDING)
  if (via == "start" ? characters(SAID) + size > LIMIT[1] + 0 : SAID != "" && characters(SAID) + size > LIMIT[2] + 0) return
  if (via != "start" && FLAGS !~ /person/ && SPENT + size > LIMIT[3] + 0) return
  if (claim(via, SKILL, ID, size)) SAID = SAID text
}
