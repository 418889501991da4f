/** Looked for in strings too, so that a misread quote hides none of them. `@` loads code or calls a function by name. */
const REACHES_OUT =
  /system|getline|extension|ENVIRON|ARG[VC]|SYMTAB|PROCINFO|@\s*[A-Za-z_]\w*\s*["(]|@\s*[A-Za-z_]\w*::|\\\r?\n/;
const KEYWORD = /^(print|printf|return|else|do|in|case|length|exit)$/;

/** True where an awk program only reads its input and prints: no pipe, no redirect, no other file or variable. */
export function awkOnlyPrints(program: string): boolean {
  if (REACHES_OUT.test(program)) return false;
  const token = /[ \t]+|#[^\n]*|"(?:\\.|[^"\\\n])*"|[\w.]+|\|\||&&|\+\+|--|[\s\S]/y;
  const regex = /(?:\\.|\[\^?\]?(?:\[:[a-z]+:\]|\\[^\]/\n]|[^\]/\\\n])*\]|[^/\\[\n])*\//y;
  let [previous, printDepth, depth] = ["", -1, 0];

  for (let match = token.exec(program); match; match = token.exec(program)) {
    const [text] = match;
    if (/^[ \t#]/.test(text)) continue;
    if (text === '"' || text === "|" || text === "@" || (text === ">" && printDepth >= depth)) return false;

    if (text === "/" && !(/^[\w."\]]/.test(previous) && !KEYWORD.test(previous))) {
      regex.lastIndex = token.lastIndex;
      // Here awks differ on whether a slash divides, so the rest must be harmless however it is read.
      if (/^([)$/]|\+\+|--|\w+)$/.test(previous) || !regex.test(program))
        return hasNoOutlet(program.slice(match.index), printDepth >= 0);
      token.lastIndex = regex.lastIndex;
    }
    if (/^printf?$/.test(text)) printDepth = depth;
    if (text === "(") depth++;
    if (text === ")") depth--;
    if (text === ";" || text === "}") printDepth = -1;
    previous = text;
  }
  return true;
}

function hasNoOutlet(rest: string, inPrint: boolean): boolean {
  const printAt = inPrint ? 0 : rest.indexOf("print");
  return !/[|@]/.test(rest) && (printAt < 0 || !rest.includes(">", printAt));
}
