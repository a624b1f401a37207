# Finds the simple commands that a shell would run: COMMANDS of them, each with WORDS[command] words, which are in
# TEXT[command, n] without their quotes, and in MASKED[command, n] with what was quoted at their start hidden.
# The source is cut into the tokens T[1..N], each a special character or a run of others. P is the next one.

function parseShell(source) {
  if (source == PARSED "") return
  PARSED = source
  N = tokenize(source, "[ \t\n'\"\\\\$`(){};&|<>#]", T)
  COMMANDS = HEREDOCS = 0
  P = 1
  readList("")
}

function tokenize(text, special, tokens,    count, parts, part, kept) {
  gsub(special, "\005&\005", text)
  count = split(text, parts, "[\005]")
  for (part = 1; part <= count; part++) if (parts[part] != "") tokens[++kept] = parts[part] ""
  tokens[kept + 1] = tokens[kept + 2] = ""
  return kept + 0
}

# `skip` names words that are no command: those of a `for`, a `case`, its patterns, a `[[` or a function's name.
function readList(closer,    token, command, word, skip, cases, isPiped) {
  while (P <= N) {
    token = T[P]
    if (token == " " || token == "\t") P++
    else if (token == "\\" && T[P + 1] == "\n") P += 2
    else if (token == "#") while (P <= N && T[P] != "\n") P++
    else if (skip == "[[" && token ~ /^[&|<>()\n]$/ || skip == "pattern" && token ~ /^[(|;&]$/) P++
    else if (skip == "pattern" && token == ")") { P++; skip = "" }
    else if (token == closer) { P++; return }
    else if (token ~ /^[<>]$/ && T[P + 1] != "(" || token == "&" && T[P + 1] == ">") readRedirection(closer)
    else if (token ~ /^[\n;&|)]$/) {
      if (token == "|" || command) isPiped = token == "|" && T[P + 1] != "|" && T[P - 1] != "|"
      command = 0
      P++
      if (skip == "for") skip = ""
      if (token == "\n") readHeredocs()
      else if (token == ";" && cases && T[P] ~ /^[;&]$/) skip = "pattern"
    } else if (token == "(") {
      if (command && T[P + 1] == ")") WORDS[command] = 0
      command = 0
      if (T[++P] == "(") readUntil(")", "(")
      else readList(")")
    } else {
      word = readWord(closer)
      if (word ~ /^[0-9]+$/ && T[P] ~ /^[<>]$/) continue
      if (command) addWord(command, word)
      else if (word == "esac" && cases) { cases--; skip = "" }
      else if (skip == "case" && word == "in") { cases++; skip = "pattern" }
      else if (skip == "function" || skip == "[[" && word == "]]" || skip == "for" && word == "do") skip = ""
      else if (skip != "") continue
      else if (word ~ /^(for|select|case|function|\[\[)$/) skip = word == "select" ? "for" : word
      else if (word !~ /^(if|then|elif|else|fi|while|until|do|done|time|-p|[!{}])$/) {
        WORDS[command = ++COMMANDS] = 0
        PIPED[command] = isPiped
        addWord(command, word)
      }
    }
  }
}

function readWord(closer,    start, word) {
  # Each level copies the words within it, and no real command is nested so deep.
  if (++DEPTH > 50) exit
  for (start = P; P <= N && T[P] != closer; ) {
    if (T[P] == "(" && P > start && T[P - 1] ~ /[=?*+@!]$/) { P++; readUntil(")", "(") }
    else if (T[P] ~ /^[<>]$/ && T[P + 1] == "(") { P += 2; readList(")") }
    else if (T[P] ~ /^[ \t\n;&|<>()]$/) break
    else readPart(0)
  }
  while (start < P && start <= N) word = word T[start++]
  DEPTH--
  return word ""
}

# One token, or all of the quotation or substitution that it opens.
function readPart(inQuotes,    token) {
  token = T[P++]
  if (token == "\\") P++
  else if (token == "`") readList("`")
  else if (token == "$" && T[P] == "{") { P++; readUntil("}", "", inQuotes) }
  else if (token == "$" && T[P] == "(") { if (T[++P] == "(") readUntil(")", "("); else readList(")") }
  else if (token == "$" && T[P] == "$") P++
  else if (inQuotes) return
  else if (token == "\"") readUntil("\"", "", 1)
  else if (token == "'") { while (P <= N && T[P++] != "'") continue }
  else if (token == "$" && T[P] == "'") { for (P++; P <= N && T[P++] != "'"; ) if (T[P - 1] == "\\") P++ }
}

function readUntil(closer, opener, inQuotes) {
  while (P <= N && T[P] != closer) {
    if (T[P] == opener) { P++; readUntil(closer, opener) }
    else readPart(inQuotes && T[P] != "\"")
  }
  P++
}

function readRedirection(closer,    operator, word) {
  do operator = operator T[P++]
  while ((operator T[P]) ~ /^(<<<?|<[>&]|&?>>|&>|>[&|])$/ && P <= N)
  if (operator == "<<" && T[P] ~ /^-/) { operator = "<<-"; T[P] = substr(T[P], 2); if (T[P] == "") P++ }
  while (T[P] == " " || T[P] == "\t") P++
  word = readWord(closer)
  if (operator != "<<" && operator != "<<-") return
  EXPANDS[++HEREDOCS] = word !~ /['"\\]/
  INDENTED[HEREDOCS] = operator == "<<-"
  gsub(/['"\\]/, "", word)
  DELIMITER[HEREDOCS] = word
}

# The shell runs the substitutions in a here-document whose delimiter is not quoted, and nothing else of it.
function readHeredocs(    count, heredoc, start, end, line, resume, all) {
  count = HEREDOCS
  HEREDOCS = 0
  for (heredoc = 1; heredoc <= count; heredoc++) {
    start = P
    do {
      end = P
      line = ""
      while (INDENTED[heredoc] && T[P] == "\t") P++
      for (; P <= N && T[P] != "\n"; P++) if (length(line) <= length(DELIMITER[heredoc])) line = line T[P]
    } while (P++ <= N + 1 && line != DELIMITER[heredoc])
    if (!EXPANDS[heredoc]) continue
    resume = P
    all = N
    if (end <= N) N = end - 1
    for (P = start; P <= N; ) readPart(1)
    HEREDOCS = 0
    P = resume
    N = all
  }
}

function addWord(command, word,    count, tokens, at, token, part, isQuoted, text, masked) {
  if (word !~ /['"\\]/) text = masked = word
  else count = tokenize(word, "['\"\\\\]", tokens)
  for (at = 1; at <= count; at++) {
    part = token = tokens[at]
    isQuoted = token ~ /^['"\\]$/
    if (token == "\\") {
      part = substr(tokens[at + 1], 1, 1)
      tokens[at + 1] = substr(tokens[at + 1], 2)
      if (part == "\n") part = ""
      if (at > 1 && part ~ /[A-Za-z0-9_]/) { part = "/" part; isQuoted = 0 }
    } else if (isQuoted) {
      for (part = ""; ++at <= count && tokens[at] != token; part = part tokens[at])
        if (token == "\"" && tokens[at] == "\\" && tokens[at + 1] ~ /^["\\$`]/) at++
    }
    if (isQuoted) gsub(/[*]/, "\001", part)
    text = text part
    masked = isQuoted && (masked == "" || masked == "\002") ? "\002" : masked part
  }
  at = ++WORDS[command]
  TEXT[command, at] = text
  MASKED[command, at] = masked
}
