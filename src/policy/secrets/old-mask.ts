import type { RuleId } from "../engine/concerns.ts";
import { POWERSHELL_RULE } from "../engine/powershell.ts";
import type { Span } from "../shell/steps.ts";
import type { Verdict } from "../verdict.ts";
import { findSuspects, type Suspect } from "./secret-shapes.ts";

const MASK = "[masked]";
const MAX_PASSES = 4;

type Cover = (secret: string) => string;

const NO_SECRET = /^(?:$|[-*?=]|(?:true|false|null|none|yes|no|\d{1,3})$|[\w+]{1,20}:\/\/)/i;
const PATH = /^(?:~|\.\.?)?\/(?!(?=.*[A-Z])(?=.*\d)[A-Za-z\d+/=]{39,}$)/;
/** Programs that may read their arguments as code, out of sight of the analysis. */
const RUNS_TEXT =
  /(?<![\w.-])(?:\w{0,2}sh|eval|exec|su|watch|xargs|parallel|tmux|screen|python[\d.]*|node|perl|ruby|php|awk)(?=[ \t]|$)/m;
/** What the analysis calls opaque, as far as it shows in text that comes with no verdict. */
const RUNS_UNSEEN = /\|\s{0,9}(?:sudo )?\w{0,2}sh\b|(?:^|[;&|\n]|\beval|sh -c)[ \t]{0,9}"?\$[\w{(]/;
/** The same for PowerShell, of which the analysis reads nothing. */
const POWERSHELL_RUNS_TEXT =
  /\b(?:iex|icm|saps|start|invoke(?!-(?:restmethod|webrequest))|scriptblock|powershell|pwsh|cmd|add-type|\w*alias|[sn]al)\b|(?:^|[\s;|({=])(?:&(?!&)|\.[\s$("'])|\w`\w/i;
/** Text that is printed or decoded, then reshaped, may be what a finding under one of these rules runs or removes. */
const ACTING_RULES: string[] = ["runs-code", "destroy", "delete", "unknown-program", "unknown-word"] satisfies RuleId[];
const PRINTS = /\b(?:echo|printf|atob|fromhex|Buffer\.from)\b|decode\(|<<</;
const RESHAPES = /\b(?:cut|tr|sed|awk|rev|tail -c|xxd|xargs|base64|atob|fromhex)\b|decode\(/;
/** After this, what looks like a flag and its secret are two targets. */
const TAKES_TARGETS =
  /\b(?:rm|rmdir|unlink|shred|truncate|mv|cp|chmod|chown|git (?:rm|checkout|restore|clean)) (?:.* )?-- /;
const LOOK_BACK = 300;
/** Ways to read a variable without spelling its name. */
const READS_ANY_VARIABLE = /\$\{!|\\\$|\$['"]|\b(?:printenv|environ)\b|\b(?:env|set|export|declare)(?: -\w+)? ?[|)>`]/;
/** A name that is read: not one being set, nor one handed over as a credential. */
const USE =
  /(?<!\w|-|-e |(?:-p ?|:|: |bearer |token[ =]|password[ =]|key[ =])["']?\$\{?)[a-z_]\w*(?!\w|\\?["']? ?[=:][^-])/gi;

/**
 * Replaces secrets with `[masked]`. `verdict` is that of the command which the text belongs to.
 * Where a secret cannot be told from something that would run, it stays: nobody may approve what they cannot see.
 */
export function mask(text: string, verdict?: Pick<Verdict, "findings">): string {
  return replaceSecrets(text, verdict, () => MASK);
}

/** For a call that nobody will be asked about, where a secret is hidden even if a shell could make code of it. */
export function maskRecord(text: string): string {
  return mask(text, { findings: [] });
}

/** A file's lines, masked as a whole. A secret of several lines leaves a mask on each, so that they keep their numbers. */
export function maskLines(text: string): string[] {
  return replaceSecrets(text, { findings: [] }, (secret) => secret.replace(/[^\n]+/g, MASK)).split("\n");
}

function replaceSecrets(text: string, verdict: Pick<Verdict, "findings"> | undefined, cover: Cover): string {
  let masked = text;
  // Hiding one value can settle a doubt about another, and masking twice must change nothing.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = hide(masked, secretsIn(masked, verdict), cover);
    if (next === masked) break;
    masked = next;
  }
  return masked;
}

function hide(text: string, spans: Span[], cover: Cover): string {
  const merged: Span[] = [];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  const pieces = merged.map(
    ({ start, end }, at) => text.slice(merged[at - 1]?.end, start) + cover(text.slice(start, end)),
  );
  return pieces.join("") + text.slice(merged.at(-1)?.end);
}

function secretsIn(text: string, verdict?: Pick<Verdict, "findings">): Span[] {
  const suspects = findSuspects(text);
  if (suspects.length === 0) return [];

  const findings = verdict?.findings ?? [];
  const programs = new Set(findings.flatMap(({ words }) => words?.[0]?.split("/").slice(-1) ?? []));
  const powershell = findings.some(({ rule }) => rule === POWERSHELL_RULE);
  const opaque = verdict
    ? findings.some((finding) => finding.opaque) &&
      (!powershell || POWERSHELL_RUNS_TEXT.test(text) || RUNS_TEXT.test(text))
    : RUNS_UNSEEN.test(text);
  const runsText = opaque || RUNS_TEXT.test(text);
  const used = new Set(text.match(USE));
  const readsAny = opaque && READS_ANY_VARIABLE.test(text);
  const sentAway = new Set(opaque ? downloadSecrets(text) : []);
  const hazards = findings.flatMap((finding) => finding.hazards ?? finding);
  const actsOnPrinted = hazards.some(({ rule }) => ACTING_RULES.includes(rule)) && RESHAPES.test(text);

  const textOf = ({ start, end }: Span) => text.slice(start, end);
  const isUsed = ({ variable }: Suspect) => variable !== undefined && used.has(variable);
  const namesProgram = (value: string) => value.split(/\s+/).some((word) => programs.has(word.split("/").at(-1) ?? ""));

  const widened = (suspect: Suspect): Suspect => {
    const { start, quotedEnd: end, leading } = suspect;
    // PowerShell ends a string where bash would not.
    if (end === undefined || powershell || isUsed(suspect) || (runsText && !leading)) return suspect;
    const value = textOf({ start, end });
    const expands = /\$[({]|`/.test(value) || (text[end] !== "'" && value.includes("$"));
    return expands || (!leading && /[;|&<>\n]/.test(value)) ? suspect : { ...suspect, end };
  };

  const mayRun = (suspect: Suspect) => {
    const value = textOf(suspect);
    const leadUp = commandUpTo(text, suspect.start);
    if (TAKES_TARGETS.test(leadUp) || (actsOnPrinted && PRINTS.test(leadUp))) return true;
    if (opaque) return !sentAway.has(value) && !(suspect.leading && !readsAny && !isUsed(suspect));
    // A word that the command goes on to use may be a program or a target. One that looks random is neither.
    return isUsed(suspect) && !(/\d/.test(value) && value.length >= (runsText ? 12 : 6));
  };

  return suspects.map(widened).filter((suspect) => {
    const value = textOf(suspect);
    return !NO_SECRET.test(value) && !PATH.test(value) && !namesProgram(value) && !mayRun(suspect);
  });
}

function commandUpTo(text: string, end: number): string {
  const before = text.slice(Math.max(0, end - LOOK_BACK), end);
  return before.split(/[|;&\n]/).at(-1) ?? "";
}

/** In `curl -H 'Authorization: …' URL | sh` it is the answer that runs, not the credential. */
function downloadSecrets(text: string): string[] {
  const downloads =
    text.match(/(?:^|[;&\n(])[ \t]{0,9}(?:curl|wget|git) (?:\\\n|[^|;\n()`&]|&(?=\w+=)){1,4000}/g) ?? [];
  return downloads
    .filter((download) => !/ (?:-\w*w|--write-out|data:|-c )/.test(download))
    .flatMap((download) => findSuspects(download).map(({ start, end }) => download.slice(start, end)));
}
