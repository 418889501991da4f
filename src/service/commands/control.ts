import type { Presence } from "../../base/config/config.ts";
import { UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import type { Core } from "../core.ts";
import { HOW_TO_QUIET } from "../quiet.ts";
import { textView } from "../view/blocks.ts";
import { type Command, type CommandSet, listPage } from "./command.ts";
import { waitingEntries } from "./digest.ts";

const WHILE_QUIET =
  'Everything still arrives, without a sound. To go by another time zone, name it: "quiet 22-07 Asia/Tokyo".';

type Dependencies = Pick<
  Core,
  "approvals" | "absence" | "switches" | "quiet" | "machine" | "machines" | "recordNotice"
>;

/** The commands that say what waits, and when the owner wants to be asked. */
export function controlCommands(deps: Dependencies): CommandSet {
  const { switches, quiet, machine, machines, recordNotice } = deps;

  /** With no name, `desk` means the service's machine, and the others mean every machine. */
  async function machinesMeant(name: string, presence: Presence): Promise<string[]> {
    const known = [machine, ...(await machines.list()).map((each) => each.name)];
    if (!name) return presence === "desk" ? [machine] : known;
    const found = known.find((each) => each.toLowerCase() === name.toLowerCase());
    if (found) return [found];
    throw new UserError(`No machine is called "${visibleLine(name, 40)}". These are: ${known.join(", ")}.`);
  }

  const presenceCommand = (name: Presence, description: string, reply: (where: string) => string): Command => ({
    name,
    description,
    usage: "[machine]",
    async run(argument) {
      const chosen = await machinesMeant(argument, name);
      for (const each of chosen) await switches.setPresence(each, name);
      return textView(reply(chosen.join(", ")));
    },
  });

  const commands: Command[] = [
    {
      name: "pending",
      description: "What waits for you, in every session",
      usage: "[page]",
      async run(page) {
        const entries = waitingEntries(deps);
        return entries.length > 0 ? listPage("pending", entries, Number(page || 1)) : textView("Nothing is pending.");
      },
    },
    {
      name: "pause",
      description: "Deny everything that would ask",
      async run(_, { by }) {
        await switches.setPaused(true);
        recordNotice(`${by} paused approvals`);
        const text = 'Paused. From now on whatever would ask is denied, until you send "resume".';
        return { ...textView(text), isAboutAll: true };
      },
    },
    {
      name: "quiet",
      description: "Deliver everything without a sound",
      usage: "[8h|22-07|off]",
      async run(words) {
        if (words) await quiet.set(words);
        const when = quiet.describe();
        return textView(when ? `🔕 ${when} ${WHILE_QUIET}` : `🔔 Cards and notices come with a sound. ${HOW_TO_QUIET}`);
      },
    },
    presenceCommand("auto", "Pick desk or away by your typing (not Claude Code's auto mode)", (where) => {
      return `Presence on ${where} follows your typing: the terminal asks too, and goes first if you have just typed there. This is not Claude Code's auto mode, and approves nothing.`;
    }),
    presenceCommand("desk", "Let Claude Code ask in its terminal first", (where) => {
      return `At the desk on ${where}. Claude Code asks there first, and the card follows if you do not answer.`;
    }),
    presenceCommand("away", "Send every request straight here", (where) => {
      return `Away from ${where}. Requests come straight here.`;
    }),
  ];
  return { commands };
}
