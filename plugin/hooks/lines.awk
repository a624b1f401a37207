# A lesson's words are read from its SKILL.md at the moment of telling, so an edit or a deletion counts at once.
# LINE[file, id] is the text of a list item and TAG[file, id] its tag. An item with no id goes by "=" and its text.
# NO_ID[file, 1..NO_IDS[file]] are those, and PLAIN[file, 1..PLAINS[file]] have no tag at all.

function readSkill(file,    path, line, count, inHead, fence, item, indent, section, afterBlank, margin, inComment) {
  if (file in PLAINS) return
  PLAINS[file] = 0
  path = ENVIRON["PLUGIN"] "/" file
  while ((getline line < path) > 0) {
    sub(/^\357\273\277/, "", line)
    gsub(/\302\240/, " ", line)
    sub(/[ \t\r]+$/, "", line)
    if (line == "") { afterBlank = 1; continue }
    if (!count++ && line == "---") { inHead = 1; continue }
    if (inHead) { inHead = line != "---"; continue }
    gsub(/\t/, "    ", line)
    margin = match(line, /[^ ]/) - 1
    if (indent && margin < indent && !fence && (afterBlank || line ~ /^ *([-*+] |[0-9]+[.)] |#+ |```|~~~|<!--|>)/ && !isTag(line))) {
      addItem(file, item, section)
      indent = 0
    }
    afterBlank = 0
    if (line ~ /^ *(```[^`]*$|~~~)/) { fence = !fence; continue }
    if (fence) { if (indent) item = item " `" substr(line, margin + 1) "`"; continue }
    if (!indent && line ~ /^ *<!--/ && !isTag(line)) inComment = 1
    if (inComment) inComment = !index(line, "-->")
    else if (match(line, /^ *([-*+]|[0-9]+[.)]) +/)) {
      if (!indent) { indent = RLENGTH; item = "" }
      item = item " " substr(line, RLENGTH + 1)
    } else if (indent) item = item " " line
    else if (sub(/^ *#+ +/, "", line)) section = tolower(line)
  }
  if (indent) addItem(file, item, section)
  close(path)
}

function isTag(line) {
  return tolower(line) ~ /^ *<!-- *lesson[ {]/
}

function addItem(file, item, section,    start, tag, id, end) {
  if (start = match(tolower(item), /<!-- *lesson[ {]/)) {
    tag = substr(item, start + RLENGTH - 1)
    if (!(end = index(tag, "-->"))) return
    item = substr(item, 1, start - 1) " " substr(tag, end + 3)
    tag = substr(tag, 1, end - 1) " "
    sub(/^ +/, "", tag)
    if (match(tag, /^[A-Za-z0-9_-]+[ {]/)) id = substr(tag, 1, RLENGTH - 1)
  }
  item = oneLine(item)
  gsub(/\\@/, "@", item)
  gsub(/\\[$]/, "$", item)
  gsub(/\\!/, "!", item)
  if (!start && (item == "" || section ~ /^verif/ || tolower(item) ~ /<!-- *lesson([^a-z0-9_]|$)/)) return
  if (!start) PLAIN[file, ++PLAINS[file]] = item
  if (id == "") id = "=" (NO_ID[file, ++NO_IDS[file]] = item)
  if (LINE[file, id] != "") return
  LINE[file, id] = item
  TAG[file, id] = tolower(tag)
}
