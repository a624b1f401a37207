# A conversation's notes: one line for each thing that was told, which is also how nothing is told twice.
#   what  skill  lesson  process  seconds  agent  characters
# A subagent has a context of its own, so it is told and stopped for itself. What an edit needs is owed by all.

function readNotes(    line, note, what, id) {
  split("", TOLD)
  split("", NOTED)
  SPENT = 0
  while ((getline line < NOTES) > 0) {
    split(line, note, "\t")
    what = note[1]
    id = note[3]
    if (what == "owed" || what == "done") OWED[id] = what == "owed"
    else if (note[6] "" != AGENT) continue
    else if (what == "reset") {
      # Stops outlast a compaction, since the agent was promised that its retry would go through.
      if (id == "clear") split("", NOTED)
      split("", TOLD)
      SPENT = 0
    } else {
      if (!(id in TOLD)) TOLD[id] = note[4] ""
      if (!((what, id) in NOTED)) NOTED[what, id] = note[4] ""
      SPENT += note[7]
    }
  }
  close(NOTES)
}

function writeNote(what, skill, id, size) {
  append(NOTES, what "\t" skill "\t" id "\t" ENVIRON["PID"] "\t" now() "\t" AGENT "\t" (size + 0))
}

# Parallel calls can match at the same moment. Each appends its note, and the first in the file wins.
# A note that cannot be read back wins nothing, so no command is stopped that would be stopped again.
function claim(what, skill, id, size, isRepeat) {
  writeNote(what, skill, id, size)
  readNotes()
  if (isRepeat) return (what, id) in NOTED && NOTED[what, id] == ENVIRON["PID"] ""
  return id in TOLD && TOLD[id] == ENVIRON["PID"] ""
}

function append(file, text) {
  print text >> file
  if (close(file) != 0) exit
}

function now() {
  if (NOW == "") "date +%s" | getline NOW
  return NOW
}
