import { quote } from "shell-quote";
import type { Config } from "../../base/config/config.ts";
import { type Written, type WrittenCommand, type WrittenWord, writtenCommands } from "../../policy/shell/spans.ts";
import { applyEdits, changesFolder, programOf, type Rewrite } from "./rewrite.ts";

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

// Only flags without a value may stand before the m of a cluster: in `-Cmain` it is part of a name.
const MESSAGE_FLAG = /^(?:-[aneqsviopz]*m|--message(?:=|$))/;
const TAKES_VALUE = /^(?:-[CcFt]|--(?:author|date|file|trailer|template|cleanup|git-dir|work-tree|namespace))$/;
/** With these git writes the subject, and `-m` gives the body. */
const WRITES_SUBJECT = /^--(?:fixup|squash)/;

/** One `-m`: its text, and how to write other text in its place. */
interface Paragraph {
  text: string;
  replace(text: string): Written | undefined;
}

export const modifyGitCommit: Rewrite = (command, { commit, branch }) => {
  const commands = writtenCommands(command);
  const gits = commands.filter((each) => programOf(each) === "git").map(splitGit);
  const leavesBranch = changesFolder(commands) || gits.some(({ verb }) => verb === "checkout" || verb === "switch");

  const changes = gits
    .filter(({ verb }) => verb === "commit")
    .flatMap(({ args, heredoc, elsewhere }) => {
      const paragraphs = paragraphsOf(args, heredoc);
      const texts = paragraphs.map(({ text }) => text);
      const formatted = formatMessage(texts, commit, leavesBranch || elsewhere ? undefined : branch());
      const edits = paragraphs.flatMap(({ text, replace }, index) => {
        const next = formatted[index] ?? text;
        return (next !== text && replace(next)) || [];
      });
      const subject = formatted[0]?.trim().split("\n")[0];
      return edits.map((edit) => ({ ...edit, note: `The commit message was put in the owner's format: ${subject}` }));
    });
  return { text: applyEdits(command, changes), notes: [...new Set(changes.map(({ note }) => note))] };
};

function splitGit({ words, heredoc }: WrittenCommand) {
  let at = 1;
  while (words[at]?.text.startsWith("-")) at += TAKES_VALUE.test(words[at]?.text ?? "") ? 2 : 1;
  const elsewhere = words.slice(1, at).some(({ text }) => /^(?:-C|--git-dir)/.test(text));
  return { verb: words[at]?.value, args: words.slice(at + 1), heredoc, elsewhere };
}

/** None where any part of the message is known only when the command runs. */
function paragraphsOf(args: WrittenWord[], input: Written | undefined): Paragraph[] {
  const paragraphs: (Paragraph | undefined)[] = [];
  for (let at = 0, word = args[0]; word && word.value !== "--"; word = args[++at]) {
    const flag = word.text.match(MESSAGE_FLAG)?.[0];
    if (WRITES_SUBJECT.test(word.text)) return [];
    if (flag === word.text) paragraphs.push(inWord(args[++at], ""));
    else if (flag) paragraphs.push(inWord(word, flag));
    else if (TAKES_VALUE.test(word.text)) at++;
    if (input && /^(?:-F|--file=?)-$/.test(word === args[at] ? word.text : word.text + args[at]?.text)) {
      paragraphs.push(inHeredoc(input));
    }
  }
  return paragraphs.every((paragraph) => paragraph !== undefined) ? paragraphs : [];
}

function inWord(word: WrittenWord | undefined, flag: string): Paragraph | undefined {
  if (word?.heredoc) return inHeredoc(word.heredoc);
  if (word?.value === undefined) return undefined;
  const keepsDoubleQuotes = (text: string) => word.text[flag.length] === '"' && !/["$`\\!]/.test(text);
  return {
    text: word.value.slice(flag.length),
    replace: (text) => ({ ...word, text: flag + (keepsDoubleQuotes(text) ? `"${text}"` : quote([text])) }),
  };
}

function inHeredoc(body: Written): Paragraph {
  // A heredoc with a bare delimiter would expand such signs in a co-author's name.
  const signs = (text: string) => text.match(/[$`\\]/g)?.length;
  return { text: body.text, replace: (text) => (signs(text) === signs(body.text) ? { ...body, text } : undefined) };
}

/** Takes and returns the message's paragraphs, one for each `-m`. */
function formatMessage(paragraphs: string[], settings: Config["commit"], branch: string | undefined): string[] {
  const whole = paragraphs.join("\n\n");
  if (!paragraphs[0]?.trim() || RESERVED.test(whole.trimStart())) return paragraphs;
  const ticket = branch?.match(TICKET)?.[0];
  const coAuthor = settings?.coAuthor?.trim().replace(/\s+/g, " ");

  const formatSubject = (subject: string) => {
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

  const formatted = paragraphs.with(0, paragraphs[0].replace(/\S(?:.*\S)?/, formatSubject));
  const lacksTrailer = coAuthor && !whole.toLowerCase().includes(`co-authored-by: ${coAuthor.toLowerCase()}`);
  return lacksTrailer ? formatted.with(-1, addTrailer(formatted.at(-1) ?? "")) : formatted;
}
