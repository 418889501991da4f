import { createInterface } from "node:readline/promises";
import { type Answer, answerSchema, type Inbox } from "../../service/approvals/answer.ts";
import { presentRequest } from "../../service/approvals/card.ts";
import type { Channel } from "../../service/approvals/channels.ts";
import type { ApprovalRequest } from "../../service/approvals/request.ts";
import { describeState } from "../../service/approvals/wording.ts";
import { plainText } from "../../service/view/blocks.ts";
import { drawPrompt, keyOf, WRITE_KEY } from "./prompt.ts";

const CTRL_C = "\x03";
/** A key that comes this soon after one request or question ended was meant for that one, not for the next. */
const SETTLE_MS = 500;

interface TerminalChannel extends Channel {
  showSignInLink(): void;
}

/** One request at a time, answered with a key. Undefined unless a person's terminal is at both ends. */
export function openTerminal(inbox: Inbox, signInLink: () => string): TerminalChannel | undefined {
  const { stdin, stdout } = process;
  if (!stdin.isTTY || !stdout.isTTY) return undefined;

  /** The first is on the screen. */
  let queue: ApprovalRequest[] = [];
  let shownQuestion = 0;
  let deafUntil = 0;
  let isWriting = false;
  const print = (text: string) => void stdout.write(`${text}\n`);
  const questionOf = (request: ApprovalRequest) => request.progress?.answers.length ?? 0;
  const showSignInLink = () => print(`Dashboard: ${signInLink()} (works once; press l for another)`);
  const interrupt = () => void process.kill(process.pid, "SIGINT");
  // Reading a line, like a question of the setup, leaves it paused.
  const listenForKeys = () => stdin.setRawMode(true).setEncoding("utf8").resume();

  function showFirst(): void {
    if (!queue[0]) return;
    shownQuestion = questionOf(queue[0]);
    print(drawPrompt(presentRequest(queue[0]), queue.length - 1));
  }

  async function readLine(prompt: string, start = ""): Promise<string> {
    isWriting = true;
    const reader = createInterface({ input: stdin, output: stdout }).on("SIGINT", interrupt);
    const closed = new Promise<string>((resolve) => reader.once("close", () => resolve("")));
    const typed = reader.question(`${prompt}: `).catch(() => "");
    reader.write(start);
    const text = await Promise.race([typed, closed]);
    reader.close();
    listenForKeys();
    isWriting = false;
    return text.trim();
  }

  async function answerFor(request: ApprovalRequest, key: string): Promise<Answer | undefined> {
    const { buttons, writeIn } = presentRequest(request);
    if (key === WRITE_KEY && writeIn) {
      const text = await readLine(writeIn.prompt);
      return text ? { choice: "text", question: writeIn.question, text } : undefined;
    }
    // Among ten options or more, a 1 may be the start of 12.
    const mayGoOn = /^\d$/.test(key) && buttons.flat().some((button) => keyOf(button) === "10");
    const chosen = mayGoOn ? await readLine("Option", key) : key.replace(/^[YN]$/, (it) => it.toLowerCase());
    // Pasted text arrives in one piece, and so matches no key.
    const pressed = buttons.flat().find((button) => keyOf(button) === chosen);
    return answerSchema.safeParse(pressed?.answer).data;
  }

  async function onKey(key: string): Promise<void> {
    if (isWriting) return;
    if (key.includes(CTRL_C)) return interrupt();
    if (key === "l") return showSignInLink();
    const [request] = queue;
    const answer = request && performance.now() >= deafUntil && (await answerFor(request, key));
    if (!request || !answer) return;
    const result = await inbox.answer(request.id, { ...answer, by: "terminal" });
    if (!result.accepted) print(result.why);
  }
  listenForKeys().on("data", (keys: string) => void onKey(keys.trim()));

  return {
    showSignInLink,
    attended: () => true,
    async deliver(request) {
      if (!request.settlement && queue.push(request) === 1) showFirst();
    },
    async update(request) {
      const wasShown = queue[0] === request;
      if (request.settlement) queue = queue.filter((each) => each !== request);
      if (!wasShown) return;
      if (request.settlement) print(describeState(request));
      const isAnother = request.settlement && (queue.length > 0 || request.settlement.by !== "terminal");
      const isNextQuestion = !request.settlement && questionOf(request) !== shownQuestion;
      if (isAnother || isNextQuestion) deafUntil = performance.now() + SETTLE_MS;
      showFirst();
    },
    notify: async ({ blocks }) => print(`\n${plainText(blocks)}`),
  };
}
