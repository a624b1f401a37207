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
