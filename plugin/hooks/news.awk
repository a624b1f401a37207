# One line for the person, which the model does not see.
#   new  key  skill  file        stops|leaving|gone  key  what        proposal  text        late  seconds  text  pause-file

function news(    file, line, row, text) {
  file = ENVIRON["FOLDER"] "/told"
  while ((getline line < file) > 0) if (split(line, row, "\t") == 2) SHOWN_AT[row[1]] = row[2]
  close(file)
  text = unseen("new", "New skill", "New skills")
  text = text unseen("stops", "A lesson now stops, once in a conversation", "Lessons now stop, once in a conversation")
  text = text unseen("leaving", "Unused, and to be archived unless you use or pin it", "Unused, and to be archived unless you use or pin them")
  text = text unseen("gone", "Archived (harvest restore brings it back)", "Archived (harvest restore brings them back)")
  if (cells("late", 1, row) && now() - row[1] >= 0 && !isPaused(row[3]) && isDue("late", 1)) text = text " " row[2]
  if (cells("proposal", 1, row) && isDue("proposal", 7)) text = text " " row[1]
  # Nobody reads it under `claude -p`, so there it does not count as shown.
  if (SHOWN != "" && ENVIRON["CLAUDE_CODE_ENTRYPOINT"] != "sdk-cli") append(file, substr(SHOWN, 2))
  return text
}

function unseen(kind, one, many,    n, row, count, names) {
  for (n = 1; n <= ROWS[kind]; n++) {
    cells(kind, n, row)
    if (row[1] in SHOWN_AT || kind == "new" && firstLine(ENVIRON["PLUGIN"] "/" row[3]) == "") continue
    if (isDue(row[1], 0) && ++count <= 3) names = names (count > 1 ? ", " : "") row[2]
  }
  return count ? " " (count > 1 ? many : one) ": " names (count > 3 ? " and " (count - 3) " more" : "") "." : ""
}

function isDue(key, days) {
  if (now() - SHOWN_AT[key] < days * 86400) return 0
  SHOWN = SHOWN "\n" key "\t" now()
  return 1
}

# The file that `harvest pause` writes holds `until`, in milliseconds, or no end.
function isPaused(file,    line, json, until) {
  while ((getline line < file) > 0) json = json line
  until = after(json, "until")
  sub(/[^0-9].*/, "", until)
  return json != "" && (until == "" || until / 1000 > now() + 0)
}
