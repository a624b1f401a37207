# What each trigger matches: the rules of src/hooks/match.ts, on the rows that src/hooks/briefing.ts writes.
# Row n of a kind is ROW[kind, n], of ROWS[kind]. It belongs to the lesson above it, which is OWNER[kind, n].

function readBriefing(file,    line, kind, n) {
  while ((getline line < file) > 0) {
    n = index(line, "\t")
    kind = substr(line, 1, n - 1)
    ROW[kind, ++ROWS[kind]] = substr(line, n + 1)
    OWNER[kind, ROWS[kind]] = ROWS["lesson"]
  }
  close(file)
}

function cells(kind, n, into,    count, at) {
  count = split(ROW[kind, n], into, "\t")
  for (at = 1; at <= count; at++) into[at] = decode(into[at])
  return count
}

# A row's first cell has the words without which it cannot match.
function mayMatch(kind, n, text,    count, keys) {
  count = split(substr(ROW[kind, n], 1, index(ROW[kind, n], "\t") - 1), keys, " ")
  while (count > 0 && index(text, keys[count])) count--
  return count == 0
}

# Sets found[lesson] to the number of the simple command that matches one of its rows of this kind.
function matchCommand(kind, source, found,    n, command, lesson) {
  for (n = 1; n <= ROWS[kind]; n++) {
    if (!mayMatch(kind, n, source)) continue
    parseShell(source)
    lesson = OWNER[kind, n]
    for (command = 1; command <= COMMANDS && !(lesson in found); command++)
      if (runs(kind, n, command) && !isExcepted(lesson, command)) found[lesson] = command
  }
}

function isExcepted(lesson, command,    n, at) {
  for (n = 1; n <= ROWS["unless-word"]; n++)
    for (at = 1; OWNER["unless-word", n] == lesson && at <= WORDS[command]; at++)
      if (fits(decode(ROW["unless-word", n]), TEXT[command, at])) return 1
  for (n = 1; n <= ROWS["unless"]; n++)
    for (at = 1; OWNER["unless", n] == lesson && at <= COMMANDS; at++) if (runs("unless", n, at)) return 1
  return 0
}

# Tries the command's program, and then each that a wrapper runs.
function runs(kind, n, command,    at, text, wrapper) {
  for (at = 1; at <= WORDS[command]; at++) {
    text = TEXT[command, at]
    if (wrapper == "command" && text ~ /^-[vV]/) return 0
    if ((wrapper " " text) ~ /^(sudo -[ug]|env -[uC]|g?timeout -s|xargs -I)$/) at++
    else if (!isAssignment(text) && !(wrapper != "" && text ~ /^-|^[0-9.]+[smhd]?$/)) {
      if (isProgram(kind, n, text) && runsAt(command, at)) return 1
      wrapper = baseName(text)
      if (wrapper !~ /^(time|timeout|gtimeout|env|sudo|nohup|nice|command|exec|xargs)$/) return 0
    }
  }
  return 0
}

# Also loads the pattern: keys, whether it is closed, the columns of its program and of its first later word, and its words.
function isProgram(kind, n, text,    program) {
  if (LOADED != kind " " n) COLUMNS = cells(kind, n, PATTERN)
  LOADED = kind " " n
  program = "\003/" PATTERN[PATTERN[3]]
  return fits(program, "/" text) || sub(/[.](exe|cmd)$/, "", text) && fits(program, "/" text)
}

function runsAt(command, start,    program, later, last, at, option, column) {
  program = PATTERN[3] + 0
  later = PATTERN[4] + 0
  last = WORDS[command]
  for (at = start + 1; program + 1 < later && at <= last && TEXT[command, at] ~ /^-/; ) {
    option = TEXT[command, at++]
    if (at <= last && !index(option, "=") && TEXT[command, at] !~ /^-/ && !hasWord(program + 1, command, at, at)) at++
  }
  for (column = program + 1; column < later; column++) {
    if (at > last || !hasWord(column, command, at, at)) return 0
    at++
  }
  for (column = 5; column < program; column++) if (!hasWord(column, command, 1, start - 1)) return 0
  for (column = later; column <= COLUMNS; column++) if (!hasWord(column, command, at, last)) return 0
  return PATTERN[2] == "" || last - at <= COLUMNS - later
}

function hasWord(column, command, from, to,    glob) {
  for (glob = PATTERN[column]; from <= to; from++)
    if (fits(glob, index(glob, "\003") ? MASKED[command, from] : TEXT[command, from])) return 1
  return 0
}

function fits(glob, text,    count, parts, part, at) {
  if (!index(glob, "\003")) return glob "" == text ""
  count = split(glob, parts, "[\003]")
  for (part = 1; part < count; part++) {
    if (parts[part] == "") continue
    at = index(text, parts[part])
    if (!at || part == 1 && at > 1) return 0
    text = substr(text, at + length(parts[part]))
  }
  return endsWith(text, parts[count])
}

function isAssignment(text) {
  return text ~ /^[A-Za-z_][A-Za-z0-9_]*=/
}

function baseName(path) {
  sub(/^.*\//, "", path)
  return path
}

# A row is keys and a regular expression, in which the wildcard is one character of a name.
function matchPath(kind, path, found,    n, row) {
  for (n = 1; n <= ROWS[kind]; n++) {
    if (!mayMatch(kind, n, path)) continue
    cells(kind, n, row)
    if (path ~ replace(row[2], "\003", "[^/\200-\277][\200-\277]*")) found[OWNER[kind, n] + 0] = 1
  }
}

# Awk knows the case of ASCII alone, so `fold` rows give that of the phrases' other letters.
function matchPrompt(prompt, found,    n, row, phrase, from, at) {
  prompt = tolower(oneLine(prompt))
  for (n = 1; n <= ROWS["fold"]; n++) if (cells("fold", n, row)) gsub(row[1], row[2], prompt)
  for (n = 1; n <= ROWS["prompt"]; n++) {
    phrase = decode(ROW["prompt", n])
    for (from = 0; (at = index(substr(prompt, from + 1), phrase)) > 0; ) {
      from += at
      if (splitsWord(prompt, from) || splitsWord(prompt, from + length(phrase))) continue
      found[OWNER["prompt", n]] = 1
      break
    }
  }
}

function splitsWord(text, at,    before) {
  for (before = at - 1; before > 1 && substr(text, before, 1) ~ /[\200-\277]/; ) before--
  return before > 0 && isLetter(substr(text, before, 2)) && isLetter(substr(text, at, 2))
}

function isLetter(bytes) {
  return bytes ~ /^([A-Za-z0-9_\303-\337]|\340[\240-\267]|\341[\270-\277])/
}
