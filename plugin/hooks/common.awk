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
