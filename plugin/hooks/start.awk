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
