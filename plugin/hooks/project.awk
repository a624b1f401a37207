# Which project a folder belongs to. The folder need not exist.
#   folder  path  project        remote  host/owner/name  project        excluded  keys  expression

# The project of the nearest known folder, without leaving the repository. A worktree is its main checkout's.
# TOP[1..TOPS] are the folders that a path in the project may be counted from.
function projectOf(folder,    start, project, found, link, git) {
  if (!INDEXED++) indexFolders()
  TOPS = 0
  for (start = folder; folder != ""; folder = parentOf(folder)) {
    if (folder == slashed(ENVIRON["HOME"]) && folder != start) break
    if (folderKey(folder) in PROJECT_AT) {
      if (!found++) project = PROJECT_AT[folderKey(folder)]
      if (PROJECT_AT[folderKey(folder)] != project) break
      TOP[++TOPS] = folder
    }
    git = folder "/.git"
    if (firstLine(git "/HEAD") == "") {
      if ((link = firstLine(git)) == "") continue
      sub(/^gitdir: */, "", link)
      git = link ~ /^(\/|[A-Za-z]:)/ ? slashed(link) : slashed(folder "/" link)
      sub(/\/worktrees\/[^\/]*$/, "", git)
    }
    if (found && TOP[TOPS] == folder) break
    TOP[++TOPS] = folder
    if (found) break
    link = git
    sub(/\/[.]git$/, "", link)
    return folderKey(link) in PROJECT_AT ? PROJECT_AT[folderKey(link)] : projectOfRemote(git "/config")
  }
  return project ""
}

function indexFolders(    n, row) {
  for (n = 1; n <= ROWS["folder"]; n++) if (cells("folder", n, row)) PROJECT_AT[folderKey(slashed(row[1]))] = row[2]
}

# Any remote counts, since a teammate's `origin` may be their own fork.
function projectOfRemote(config,    url, n, row, project) {
  while (ROWS["remote"] && project == "" && (getline url < config) > 0) {
    if (!sub(/^[ \t]*url[ \t]*=[ \t]*([a-z+]*:\/\/)?([^\/]*@)?/, "", url)) continue
    sub(/([.]git)?\/?[ \t\r]*$/, "", url)
    sub(/(:[0-9]+)?\/|:\/?/, "/", url)
    for (n = 1; n <= ROWS["remote"]; n++) if (cells("remote", n, row) && row[1] == tolower(url)) project = row[2]
  }
  close(config)
  return project ""
}

function isExcluded(folder,    found) {
  matchPath("excluded", tolower(folder) "/.", found)
  return 0 in found
}

function slashed(path) {
  if (path ~ /^([A-Za-z]:|\\\\)/) gsub(/\\/, "/", path)
  while (sub(/\/[.]?\//, "/", path) || sub(/\/[^\/]+\/[.][.](\/|$)/, "/", path)) continue
  sub(/\/$/, "", path)
  return path
}

# Windows ignores letter case.
function folderKey(path) {
  return path ~ /^[A-Za-z]:/ ? tolower(path) : path
}

function parentOf(path) {
  return sub(/\/[^\/]*$/, "", path) ? path : ""
}
