import { counted } from "../../base/figures.ts";
import type { SessionSummary } from "../../wire/sessions.ts";
import type { Notice, SessionRef } from "../approvals/channels.ts";
import type { Core } from "../core.ts";
import { currentCall, describeCurrent } from "../sessions/calls.ts";
import { describeSession, presentSession } from "../sessions/present.ts";
import type { Session } from "../sessions/session.ts";
import { type Button, line, textView } from "../view/blocks.ts";
import { describeTask } from "../view/wording.ts";
import { type ButtonResult, type CommandSet, type ListEntry, listPage } from "./command.ts";

const GONE_SHOWN = 3;
const HOW_TO_LIFT = 'It holds even if the session ends and is continued. A reply, "resume" or a typed prompt lifts it.';
const HOW_TO_LIFT_ALL = '"resume" lifts it. A reply to a session, or a prompt at its terminal, releases that one.';
const UNCONFIRMED = "An agent there may run on until that machine is in touch, and you are told when it is.";
const NOT_STORED = '⚠️ It could not be stored yet, and is tried again. "status" says why.';
const HOW_TO_RESTART = 'An agent that has halted stays idle until you open it under "sessions" and reply.';

type Dependencies = Pick<
  Core,
  "supervisor" | "sessions" | "stops" | "switches" | "recordNotice" | "doingsOf" | "currentLog"
>;

/** `sessions`, `stop` and `resume`, and what their buttons do. */
export function sessionCommands(deps: Dependencies): CommandSet {
  const { supervisor, sessions, stops, switches, recordNotice, doingsOf, currentLog } = deps;

  async function entryFor(summary: SessionSummary): Promise<ListEntry> {
    const session = sessions.find(summary);
    const doings = session && (await doingsOf(session));
    const current = doings && currentCall(session, doings.calls);
    const lines = [
      describeSession(summary),
      current && describeCurrent(current),
      doings?.missed[0] && `⌛ ${counted(doings.missed.length, "request")} to approve`,
    ];
    return { text: lines.filter(Boolean).join("\n"), ...buttonsFor(summary, stops.on(summary) !== undefined) };
  }

  async function listing(page: number): Promise<Notice> {
    const all = supervisor.list();
    const live = all.filter(({ state }) => state !== "gone");
    const shown = all.slice(0, live.length + GONE_SHOWN);
    if (shown.length === 0) return textView("No agent session is known yet.");
    const entries = await Promise.all(shown.map(entryFor));
    const { blocks, buttons } = listPage("sessions", entries, page);
    // With several, a reply could only be guessed at.
    const about = shown.length === 1 || live.length === 1 ? shown[0] : undefined;
    const hint = about ? `Reply to tell "${describeTask(about)}" something.` : "To write to one, open it and reply.";
    const allStopped = stops.stopsAll ? [line('⏹ New sessions are stopped too, until you send "resume".')] : [];
    const ending = [...allStopped, ...(live.length > 0 ? [line(hint)] : [])];
    return { blocks: ending.length > 0 ? [...blocks, line(), ...ending] : blocks, buttons, about };
  }

  async function stop(ref: SessionRef | undefined, by: string): Promise<Notice> {
    const { denied, confirmed, unconfirmed, isStored } = await supervisor.stop(ref, by);
    const session = ref && sessions.find(ref);
    const isPlain = unconfirmed.length === 0 && confirmed.length === 1;
    const who = ref
      ? `"${describeTask(session ?? ref)}"`
      : `Every session${isPlain ? "" : ` on ${confirmed.join(", ")}`}`;
    const lines = [
      confirmed.length > 0 && `⏹ Stopped. ${who} halts at its next tool call.`,
      unconfirmed.length > 0 && `⚠️ Not confirmed on ${unconfirmed.join(", ")}. ${UNCONFIRMED}`,
      denied > 0 && `${counted(denied, "pending request")} got a no.`,
      !isStored && NOT_STORED,
      ref ? HOW_TO_LIFT : HOW_TO_LIFT_ALL,
    ];
    const about = ref && { ...ref, project: session?.project };
    return { ...textView(lines.filter(Boolean).join("\n")), about, isAboutAll: !ref };
  }

  const onSession =
    (act: (session: Session, by: string) => Promise<ButtonResult>) => async (key: string, by: string) => {
      const session = sessions.list().find((each) => each.key === key);
      return session ? act(session, by) : { toast: "That session is no longer known." };
    };

  return {
    commands: [
      {
        name: "sessions",
        description: "What each agent is doing",
        usage: "[page]",
        async run(page) {
          await currentLog().catch(() => {});
          return listing(Number(page || 1));
        },
      },
      {
        name: "stop",
        description: "Halt every session, or the one you reply to",
        run: async (_, { by, session }) => (session === "unknown" ? askWhich("Stop") : stop(session, by)),
      },
      {
        name: "resume",
        description: "Lift a stop or a pause",
        async run(_, { by, session }) {
          if (session === "unknown") return askWhich("Resume");
          const wereStopped = supervisor.list().some(({ state }) => state === "stopped");
          await supervisor.resume(session, by);
          if (session) return { ...textView("Resumed. If it has halted, reply here to set it going."), about: session };
          await switches.setPaused(false);
          recordNotice(`${by} resumed approvals`);
          return textView(`Resumed. ${wereStopped ? HOW_TO_RESTART : "You are asked again."}`);
        },
      },
    ],
    actions: {
      open: onSession(async (session) => {
        const send = doingsOf(session).then((doings) => presentSession(session, doings, supervisor.stateOf(session)));
        return { toast: "Here it is.", send };
      }),
      stop: onSession(async (ref, by) => ({ toast: "Stopping.", send: await stop(ref, by) })),
      resume: onSession(async (ref, by) => {
        await supervisor.resume(ref, by);
        return { toast: "Resumed. Reply to it to set it going." };
      }),
    },
  };
}

/** A reply is meant for one session, so it never passes for a command to all. */
function askWhich(verb: string): Notice {
  const text =
    '⚠️ Nothing changed: it is not known which session that message is about. "sessions" has a button for each.';
  return textView(text, [[{ label: `${verb} every session`, action: "run", subject: verb.toLowerCase() }]]);
}

/** A session that is gone has them too, since a script may be about to continue it. */
function buttonsFor({ key }: SessionSummary, isStopped: boolean): Omit<ListEntry, "text"> {
  const button: Button = { label: "Open", action: "open", subject: key };
  if (isStopped) return { button, otherButton: { label: "Resume", action: "resume", subject: key } };
  return { button, otherButton: { label: "Stop", action: "stop", subject: key, tone: "danger" } };
}
