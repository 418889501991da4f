import type { Channel } from "../../approvals/channel.ts";
import type { ApprovalRequest, Inbox } from "../../approvals/request.ts";
import { describeEnding } from "../../approvals/wording.ts";
import { CHOICES, promptFor } from "./prompt.ts";

const CTRL_C = "\x03";
/** A key that comes this soon after one request ended was meant for that one, not for the next. */
const SETTLE_MS = 500;

export interface TerminalChannel extends Channel {
  showSignInLink(): void;
}

/** One request at a time, answered with a key. Undefined unless a person's terminal is at both ends. */
export function openTerminal(inbox: Inbox, signInLink: () => string): TerminalChannel | undefined {
  const { stdin, stdout } = process;
  if (!stdin.isTTY || !stdout.isTTY) return undefined;

  /** The first is on the screen. */
  let queue: ApprovalRequest[] = [];
  let deafUntil = 0;
  const print = (text: string) => void stdout.write(`${text}\n`);
  const showFirst = () => queue[0] && print(promptFor(queue[0], queue.length - 1));
  const showSignInLink = () => print(`Dashboard: ${signInLink()} (works once; press l for another)`);

  async function onKey(key: string): Promise<void> {
    if (key.includes(CTRL_C)) return void process.kill(process.pid, "SIGINT");
    if (key === "l") return showSignInLink();
    const [request] = queue;
    // Pasted text arrives in one piece, and so matches no key.
    const choice = Object.hasOwn(CHOICES, key) ? CHOICES[key] : undefined;
    if (!request || !choice || performance.now() < deafUntil) return;
    const result = await inbox.answer(request.id, { choice, by: "terminal" });
    if (!result.accepted) print(result.why);
  }
  // A question of the setup leaves it paused.
  stdin.setRawMode(true).setEncoding("utf8").resume();
  stdin.on("data", (keys: string) => void onKey(keys.trim()));

  return {
    showSignInLink,
    attended: () => true,
    async deliver(request) {
      if (queue.push(request) === 1) showFirst();
    },
    async conclude(request) {
      const wasShown = queue[0] === request;
      queue = queue.filter((each) => each !== request);
      if (!wasShown || !request.settlement) return;
      print(describeEnding(request.settlement));
      if (queue.length > 0 || request.settlement.by !== "terminal") deafUntil = performance.now() + SETTLE_MS;
      showFirst();
    },
    notify: async (message) => print(`\n${message}`),
  };
}
