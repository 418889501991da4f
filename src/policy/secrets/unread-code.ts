// What may be hidden of code that the shell reader cannot read, such as PowerShell or a line of Python.
import type { Span } from "../shell/steps.ts";

const LOOK_BACK = 200;
const POWERSHELL_RUNS_TEXT =
  /\b(?:iex|icm|saps|start|invoke(?!-(?:restmethod|webrequest))|scriptblock|powershell|pwsh|cmd|add-type|\w*alias|[sn]al|bash|sh|python|node)\b|(?:^|[\s;|({=])(?:&(?!&)|\.[\s$("'])|\w`\w/i;

/** All of a value that is surely a string. Of any other, its start, up to a sign that could act or a host after an `@`. */
export function inertPart(source: string, { start, end }: Span, codeStart = 0): Span {
  const value = source.slice(start, end);
  const before = source.slice(Math.max(codeStart, start - LOOK_BACK), start);
  if (/KEY(?: BLOCK)?-----(?:\s|\\[rn])+$/.test(before)) return { start, end };
  const unpaired = before.slice(before.lastIndexOf("\n") + 1).replace(/\\?"[^"]*"|'[^']*'/g, "");
  if (/^[^"'#\\]*\\?["']$/.test(unpaired) && !/[\\`‘-„\n]|\$\(/.test(value)) return { start, end };
  const length = value.search(/^#|[\s'"‘-„`$;|&<>(){}\\]|@[\w-]+[.:]\w/);
  return { start, end: length < 0 ? end : start + length };
}

/** Where a script runs text, only what it sets or hands over as a credential is sure not to be that text. */
export function powerShellSecrets(source: string, secrets: Span[]): Span[] {
  const isHandedOver = ({ start }: Span) =>
    /(?:\$env:\w+ ?= ?["']|Bearer |--[\w-]+ )$/.test(source.slice(Math.max(0, start - LOOK_BACK), start));
  const runsVariable = /(?:iex|invoke-expression|[&.]) +["(]?\$|\$env:\w+"? *\|/i.test(source);
  const hidden = POWERSHELL_RUNS_TEXT.test(source)
    ? secrets.filter((each) => !runsVariable && isHandedOver(each))
    : secrets;
  return hidden.map((secret) => inertPart(source, secret));
}
