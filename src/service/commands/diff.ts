import { UserError } from "../../base/errors.ts";
import { cutShort } from "../../base/visible.ts";
import { describeTotal, overviewOf } from "../../undo/diff-text.ts";
import type { DiffOrder } from "../../wire/courier/orders.ts";
import { briefSubject } from "../approvals/card-subject.ts";
import type { Notice } from "../approvals/channels.ts";
import { bold, line, plainText } from "../view/blocks.ts";
import { diffBlocks } from "../view/diff.ts";
import { diffPage } from "../view/diff-page.ts";
import { describePlace, describeSpan, proseLine } from "../view/wording.ts";
import type { CommandSet } from "./command.ts";
import { orderAt, type Place, placeFold, sessionMeant, turnNamed, type WorkDependencies } from "./work.ts";

/** About two screens of a phone. */
const SHORT = { lines: 50, characters: 2500 };
const CAPTION_LENGTH = 900;

/** `diff` and the Diff buttons. */
export function diffCommands(deps: WorkDependencies): CommandSet {
  /** `command` is the commit or push that it is for. Without one, it is a turn's. */
  async function show(place: Place, target: DiffOrder["target"], command?: string): Promise<Notice> {
    if (!deps.configWatch.config.relay.includes("turns"))
      throw new UserError("Diffs are switched off by the relay setting.");
    const there = "id" in target ? `tapgate diff ${target.id}` : command ? "git diff" : "tapgate diff";
    const { files, turn } = await orderAt(deps, place, { type: "diff", target }, there);
    const title =
      command ??
      `The turn of ${describeSpan(turn?.ageMs ?? 0)} ago${turn?.label ? `: ${proseLine(turn.label, 80)}` : ""}`;
    const blocks = [
      line(bold(`📝 ${title}`)),
      line(describeTotal(files)),
      ...diffBlocks(files),
      placeFold(deps, place),
    ];
    const text = plainText(blocks);
    if (text.length <= SHORT.characters && text.split("\n").length <= SHORT.lines) return { blocks, about: place };

    const caption = cutShort([`📝 ${title}`, ...overviewOf(files)].join("\n"), CAPTION_LENGTH);
    const name = `diff-${new Date().toTimeString().slice(0, 8).replaceAll(":", "")}.html`;
    return { blocks, about: place, file: { name, caption, text: diffPage(title, describePlace(place), files) } };
  }

  return {
    commands: [
      {
        name: "diff",
        description: "What an agent's latest turn changed",
        async run(_, speaker) {
          const place = await sessionMeant(deps, speaker.session);
          return show(place, { session: place.session, project: place.project });
        },
      },
    ],
    actions: {
      async "diff-turn"(subject) {
        const { place, id } = turnNamed(deps, subject);
        return { toast: "Here it comes.", send: show(place, { id }) };
      },
      async "diff-call"(id) {
        const request = await deps.approvals.find(id);
        if (!request?.changed) return { toast: "This card is too old for that." };
        const { machine, session, project, changed } = request;
        return {
          toast: "Here it comes.",
          send: show({ machine, session, project }, { outgoing: changed.id }, briefSubject(request, 100)),
        };
      },
    },
  };
}
