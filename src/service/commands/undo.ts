import { UserError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { visibleLine } from "../../base/visible.ts";
import { readTrail } from "../../store/record/queries/trail.ts";
import type { ResultOf, Target, UndoOrder } from "../../wire/courier/orders.ts";
import type { Notice } from "../approvals/channels.ts";
import { type Block, type Button, bold, code, line, textView } from "../view/blocks.ts";
import { describeSpan } from "../view/wording.ts";
import type { ButtonResult, CommandSet } from "./command.ts";
import { orderAt, type Place, placeFold, sessionMeant, turnNamed, type WorkDependencies } from "./work.ts";

const OFFERS_KEPT = 500;
const OUT_OF_DATE = { toast: 'That button is used up or out of date. Send "undo" to look again.' };
const WHAT = { call: "this call", turn: "this turn", undo: "the undo", session: "this session" };

type Outcome = ResultOf<UndoOrder>;

/** `undo` and the Undo buttons. Each shows what it would restore, and only the tap on that restores it. */
export function undoCommands(deps: WorkDependencies): CommandSet {
  /** What the buttons of the latest questions stand for, which a button's 64 bytes could not hold. */
  const offers = new Map<string, { place: Place; id: string; fingerprint?: string }>();

  function offer(place: Place, id: string, fingerprint?: string): string {
    const key = newId();
    offers.set(key, { place, id, fingerprint });
    const [oldest = ""] = offers.keys();
    if (offers.size > OFFERS_KEPT) offers.delete(oldest);
    return key;
  }

  const showing = (label: string, place: Place, id: string | undefined): Button[][] =>
    id ? [[{ label, action: "undo-show", subject: offer(place, id) }]] : [];

  function send(place: Place, target: Target, confirmed?: UndoOrder["confirmed"]): Promise<Outcome> {
    const there = "id" in target ? `tapgate undo ${target.id}` : "tapgate undo --list";
    return orderAt(deps, place, { type: "undo", target, confirmed }, there);
  }

  async function question(place: Place, target: Target): Promise<Notice> {
    const plan = await send(place, target);
    const { id, kind, fingerprint, turn } = plan;
    const wholeTurn = showing("The whole turn instead", place, turn);
    if (!fingerprint) return present(`Nothing of ${WHAT[kind]} is left to undo.`, plan, place, wholeTurn);
    const subject = offer(place, id, fingerprint);
    const answers: Button[] = [
      { label: "↩️ Yes, undo", action: "undo-yes", subject, tone: "danger" },
      { label: "Leave it", action: "undo-no", subject },
    ];
    // A "yes" in reply to it must not go to the agent.
    return {
      ...present(`↩️ Undo ${WHAT[kind]}?`, plan, place, [answers, ...wholeTurn]),
      about: undefined,
      isQuestion: true,
    };
  }

  async function restore(place: Place, id: string, fingerprint: string, by: string): Promise<Notice> {
    try {
      const done = await send(place, { id }, { fingerprint, by });
      const title = `${done.hasFailed ? "⚠️ Partly undone" : "✅ Undone"} by ${visibleLine(by, 80)}`;
      return present(title, done, place, showing("Undo this undo", place, done.undoId));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return textView(error.message, showing("Look again", place, id));
    }
  }

  const ask = (place: Place, target: Target): ButtonResult => ({
    toast: "Looking at what it would restore.",
    send: question(place, target),
  });

  return {
    commands: [
      {
        name: "undo",
        description: "Take back an agent's latest change",
        async run(_, speaker) {
          const place = await sessionMeant(deps, speaker.session);
          return question(place, { session: place.session, project: place.project });
        },
      },
    ],
    actions: {
      async "undo-call"(id) {
        const decision = await readTrail(await deps.currentLog(), id);
        if (!decision?.checkpoint) return { toast: "That call is no longer on record." };
        const { machine, project, session, checkpoint } = decision;
        return ask({ machine, project, session }, { id: checkpoint });
      },
      async "undo-turn"(subject) {
        const { place, id } = turnNamed(deps, subject);
        return ask(place, { id });
      },
      async "undo-show"(key) {
        const offered = offers.get(key);
        return offered ? ask(offered.place, { id: offered.id }) : OUT_OF_DATE;
      },
      async "undo-yes"(key, by) {
        const offered = offers.get(key);
        if (!offered?.fingerprint) return OUT_OF_DATE;
        offers.delete(key);
        return { toast: "Undoing it.", replace: restore(offered.place, offered.id, offered.fingerprint, by) };
      },
      async "undo-no"(key) {
        const left = textView("Nothing was undone.");
        return offers.delete(key) ? { toast: "Left as it is.", replace: left } : OUT_OF_DATE;
      },
    },
  };

  function present(title: string, outcome: Outcome, place: Place, buttons: Button[][]): Notice {
    const { kind, label, ageMs, steps, undoId } = outcome;
    const back = undoId ? [["To take this back, run on that machine: ", code(`tapgate undo ${undoId}`)]] : [];
    const blocks: Block[] = [
      line(bold(title)),
      ...(label ? [line(code(visibleLine(label, 160)))] : []),
      ...(steps ? [line(), line(steps)] : []),
      placeFold(deps, place, [[`🕐 The ${kind} was ${describeSpan(ageMs)} ago`], ...back]),
    ];
    return { blocks, buttons, about: place };
  }
}
