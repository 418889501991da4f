import type { Config } from "../../base/config/config.ts";

/** By the subject's first word, else by what it mentions. The first that matches counts. */
const TYPES: [type: string, sign: RegExp][] = [
  ["fix", /^(?:fix|bug|hotfix|repair|resolv|correct|patch|prevent)/i],
  ["docs", /^doc(?:s|ument\w*)?\b|^\w+ (?:the )?(?:docs|documentation|readme|changelog)\b/i],
  ["test", /^test|^\w+ (?:\w+ )?tests?\b/i],
  ["refactor", /^(?:refactor|renam|simplif|restructur|extract|mov(?:e|ing)|clean)/i],
  ["perf", /^(?:perf\b|optimi[sz]|speed)/i],
  ["style", /^(?:style|(?:re)?format|lint)/i],
  ["feat", /^(?:add(?:s|ed|ing)?\b|feat|implement|creat|introduc|support|allow|enabl|new\b)/i],
  ["fix", /\b(?:fix(?:e[sd])?|bugs?)\b/i],
];
const HAS_TYPE = /^(?:\[[a-z]+\] |[a-z]+(?:\([^)]*\))?!?: )/;
/** Git and its tools read these subjects. */
const RESERVED = /^(?:(?:fixup|squash|amend)! |Merge |Revert ")/;
const TICKET = /(?<![A-Za-z\d])[A-Z][A-Z\d]+-\d+(?!\d)/;
const ENDS_IN_TRAILERS = /\n\s*\n(?:[ \t]*[\w-]+: .*\n?)+$/;

/** Takes and returns the message's paragraphs, one for each `-m`. */
export function dressMessage(paragraphs: string[], settings: Config["commit"], branch: string | undefined): string[] {
  const whole = paragraphs.join("\n\n");
  if (!paragraphs[0]?.trim() || RESERVED.test(whole.trimStart())) return paragraphs;
  const ticket = branch?.match(TICKET)?.[0];
  const coAuthor = settings?.coAuthor?.trim().replace(/\s+/g, " ");

  const dressSubject = (subject: string) => {
    const type = TYPES.find(([, sign]) => sign.test(subject))?.[0] ?? "chore";
    const prefix = settings?.style === "colon" ? `${type}: ` : `[${type}] `;
    const lacksTicket = ticket && !new RegExp(`\\b${ticket}\\b`).test(whole);
    return `${HAS_TYPE.test(subject) ? "" : prefix}${subject}${lacksTicket ? ` (${ticket})` : ""}`;
  };
  const addTrailer = (paragraph: string) => {
    const body = paragraph.trimEnd();
    const gap = ENDS_IN_TRAILERS.test(whole.trimEnd().slice(-2000)) ? "\n" : "\n\n";
    return `${body}${gap}Co-Authored-By: ${coAuthor}${paragraph.slice(body.length)}`;
  };

  const dressed = paragraphs.with(0, paragraphs[0].replace(/\S(?:.*\S)?/, dressSubject));
  const lacksTrailer = coAuthor && !whole.toLowerCase().includes(`co-authored-by: ${coAuthor.toLowerCase()}`);
  return lacksTrailer ? dressed.with(-1, addTrailer(dressed.at(-1) ?? "")) : dressed;
}
