# Text in and out. Globals are in capitals, and a function's locals follow the gap in its parameters.
# The locale is C, so a string is bytes. \001 to \005 are marks of our own.

# What follows the first `"name":`. Inside a string a quote is escaped, so this never matches there.
function after(json, name) {
  return match(json, "[{,][ \t\r]*\"" name "\"[ \t]*:[ \t]*") ? substr(json, RSTART + RLENGTH) : ""
}

# A string's value, still escaped.
function rawField(json, name,    rest, plain) {
  rest = after(json, name)
  if (substr(rest, 1, 1) != "\"") return ""
  plain = rest = substr(rest, 2)
  # Most values hold no escape, and what follows them can be long.
  if (index(substr(rest, 1, index(rest, "\"")), "\\")) gsub(/\\[\\"]/, "__", plain)
  return substr(rest, 1, index(plain, "\"") - 1)
}

function field(name) {
  return decode(rawField(EVENT, name))
}

# The briefing has one escape that JSON lacks: \* is a wildcard.
function decode(text) {
  if (!index(text, "\\")) return text ""
  gsub(/\\\\/, "\004", text)
  gsub(/\\n/, "\n", text)
  gsub(/\\t/, "\t", text)
  gsub(/\\r/, "\r", text)
  gsub(/\\b/, "\b", text)
  gsub(/\\f/, "\f", text)
  gsub(/\\"/, "\"", text)
  gsub(/\\\//, "/", text)
  gsub(/\\[*]/, "\003", text)
  return replace(decodeUnicode(text), "\004", "\\")
}

function decodeUnicode(text,    count, parts, part, code, digit, high) {
  if (!index(text, "\\u")) return text
  count = split(text, parts, /\\u/)
  text = parts[1]
  for (part = 2; part <= count; part++) {
    code = 0
    for (digit = 1; digit <= 4; digit++) code = code * 16 + index("123456789abcdef", tolower(substr(parts[part], digit, 1)))
    if (code >= 55296 && code < 56320) high = code - 55296
    else text = text utf8(code >= 56320 && code < 57344 ? 65536 + high * 1024 + code - 56320 : code)
    text = text substr(parts[part], 5)
  }
  return text
}

function utf8(code,    bytes, room) {
  if (code < 128) return code ? sprintf("%c", code) : ""
  for (room = 64; code >= room; room /= 2) {
    bytes = sprintf("%c", 128 + code % 64) bytes
    code = int(code / 64)
  }
  return sprintf("%c", 256 - 2 * room + code) bytes
}

function encode(text) {
  text = replace(replace(replace(text, "\\\\", "\\\\"), "\"", "\\\""), "\n", "\\n")
  gsub(/[\001-\037]/, " ", text)
  return "\"" text "\""
}

# Replaces one character. Awks do not agree on a backslash in what gsub puts in.
function replace(text, character, by,    count, parts, part) {
  count = split(text, parts, "[" character "]")
  text = parts[1]
  for (part = 2; part <= count; part++) text = text by parts[part]
  return text ""
}

function characters(text) {
  gsub(/[\200-\277]/, "", text)
  return length(text)
}

function oneLine(text) {
  gsub(/\302\240|\343\200\200/, " ", text)
  gsub(/[ \t\r\n]+/, " ", text)
  gsub(/^ | $/, "", text)
  return text
}

function endsWith(text, end) {
  return length(text) >= length(end) && substr(text, length(text) - length(end) + 1) == end ""
}

function firstLine(file,    text) {
  if ((getline text < file) <= 0) text = ""
  close(file)
  sub(/\r$/, "", text)
  return text
}
