/** The Node that is running. Homebrew deletes its versioned folder at each upgrade, but keeps the link under `opt`. */
export function lastingNodePath(): string {
  return process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
}
