// A long diff as one page. It runs no script and loads nothing, and `html` escapes all that goes into it.
import { html, raw } from "hono/html";
import { describeChange, describeTotal, type FileDiff } from "../../undo/diff-text.ts";
import { readable } from "./blocks.ts";

const STYLE = `
:root { color-scheme: light dark; --page: #fff; --text: #1c2024; --quiet: #5b636e; --bar: #eef0f3; --new: #dcf5e3; --old: #fde3e1 }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171a; --text: #e4e7eb; --quiet: #9aa3ae; --bar: #262b31; --new: #14361f; --old: #451d1d }
}
body { margin: 0 auto; max-width: 64rem; background: var(--page); color: var(--text); font: 15px/1.4 system-ui, sans-serif;
  overflow-wrap: anywhere; -webkit-text-size-adjust: 100% }
header { padding: 12px }
h1 { margin: 0; font-size: 1.15rem }
header p { margin: 4px 0 8px }
header a { display: block; padding: 5px 0; color: inherit; text-decoration: none }
header p, small, .hunk, i { color: var(--quiet) }
summary { position: sticky; top: 0; padding: 10px 12px; background: var(--bar); font-weight: 600 }
details { margin-bottom: 8px }
details div { display: flex; font: 12px/1.5 ui-monospace, Menlo, monospace; white-space: pre-wrap; tab-size: 2 }
i { flex: 0 0 6ch; padding-right: 1ch; font-style: normal; text-align: right; white-space: pre; user-select: none }
.added { background: var(--new) }
.removed { background: var(--old) }
.hunk { padding: 4px 12px }`;

export function diffPage(title: string, place: string, files: FileDiff[]): string {
  const name = (file: FileDiff) => html`${readable(file.path)} <small>${describeChange(file)}</small>`;
  const contents = files.map((file, at) => html`<a href="#f${at}">${name(file)}</a>`);
  const sections = files.map(
    (file, at) =>
      file.diff && html`<details id="f${at}" open><summary>${name(file)}</summary>${rows(file.diff)}</details>`,
  );
  return String(html`<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format-detection" content="telephone=no, email=no, address=no">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${raw(STYLE)}</style>
<header><h1>${title}</h1><p>${place}<br>${describeTotal(files)}</p>${contents}</header>
${sections}</html>`);
}

/** A line has its number in the new file. */
function rows(diff: string) {
  let number = 0;
  return diff.split("\n").map((line, at) => {
    const [sign, text] = [line.charAt(0), readable(line.slice(1))];
    if (sign === "@") {
      number = Number(/\+(\d+)/.exec(line)?.[1]);
      return at > 0 ? html`<div class="hunk">⋯</div>` : "";
    }
    if (sign === "-") return html`<div class="removed"><i>−</i>${text}</div>`;
    return html`<div${raw(sign === "+" ? ' class="added"' : "")}><i>${number++} ${sign}</i>${text}</div>`;
  });
}
