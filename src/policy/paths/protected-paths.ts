import type { Facts } from "../facts/facts.ts";
import { folded } from "./apple.ts";
import { couldBe, ownSegments, type Place, relationTo, segmentsOf } from "./places.ts";

/** Whoever writes these decides what runs later, or whether the gate runs at all. */
const PROTECTED = [
  ".git",
  ".tapgate.json",
  ".mcp.json",
  ".claude",
  ".claude.json",
  ".factory",
  ".codex",
  ".gemini",
  ".copilot",
  ".cursor",
  ".opencode",
];
/** What Claude Code keeps among its settings that is only text, and its worktrees, which are checkouts like any other. */
const CLAUDE_NOTES = /(^|\/)\.claude\/(worktrees\/[^/]+|plans|todos|projects\/[^/]+\/memory|CLAUDE\.md$)(?=\/|$)/;
const MACHINE_SETTINGS =
  /^(\/private)?\/etc\/(claude-code|codex|gemini-cli|cursor|opencode)|^\/library\/application support\/(claudecode|geminicli|cursor\/hooks|opencode)/i;
/** Where Claude Code's sessions listen for messages. Whoever moves a socket there redirects them. */
const INBOXES = /\/cc-socks(-[^/]*)?(\/|$)/i;

export function isProtected(place: Place, facts: Facts): boolean {
  const segments = segmentsOf(ownSegments(place, facts).join("/").replace(CLAUDE_NOTES, ""));
  const isSettings = (segment: string, at: number) => {
    if (place.glob && segment === "**") return place.hidden === true && couldNameSettings(place, segments.at(-1) ?? "");
    if (couldBe(place, segment, ".github"))
      return ["hooks", "copilot"].some((name) => couldBe(place, segments[at + 1] ?? "", name));
    if (couldBe(place, segment, ".config") && couldBe(place, segments[at + 1] ?? "", "opencode")) return true;
    // Not by a glob, or every `*.json` would be protected.
    if (/^opencode\.jsonc?$/i.test(segment)) return true;
    return PROTECTED.some((name) => couldBe(place, segment, name));
  };
  return segments.some(isSettings) || MACHINE_SETTINGS.test(place.path) || INBOXES.test(place.path);
}

function couldNameSettings(place: Place, segment: string): boolean {
  return ["config", "pre-commit", "settings.json", "config.toml"].some((name) => couldBe(place, segment, name));
}

export function isInGateHome(place: Place, facts: Facts): boolean {
  if (facts.gateHomes.some((home) => relationTo({ ...place, hidden: false }, home) === "within")) return true;
  return segmentsOf(place.path).some((segment) => segment.toLowerCase() === ".tapgate");
}

export function holdsGateHome(place: Place, facts: Facts): boolean {
  return facts.gateHomes.some((home) => relationTo(place, home) === "above");
}

/** For text that is not one path, such as a script or a word with unknown parts. */
export function mentionsGateHome(text: string, facts: Facts): boolean {
  const lower = folded(text);
  const names = (home: string) => lower.split(folded(home)).some((after, at) => at > 0 && !/^[\w.-]/.test(after));
  return /(^|[/'"])\.tapgate($|[/'"\s])|\$\{?tapgate_home\b/.test(lower) || facts.gateHomes.some(names);
}
