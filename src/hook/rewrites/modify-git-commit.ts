import { quote } from "shell-quote";
import { type Written, type WrittenCommand, type WrittenWord, writtenCommands } from "../../policy/shell/spans.ts";
import { dressMessage } from "./commit-message.ts";
import { applyEdits, changesFolder, programOf, type Rewrite } from "./rewrite.ts";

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
      const dressed = dressMessage(texts, commit, leavesBranch || elsewhere ? undefined : branch());
      const edits = paragraphs.flatMap(({ text, replace }, index) => {
        const next = dressed[index] ?? text;
        return (next !== text && replace(next)) || [];
      });
      const subject = dressed[0]?.trim().split("\n")[0];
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
