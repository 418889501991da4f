import { createHash } from "node:crypto";
import { counted } from "../../base/figures.ts";
import { visible, visibleLine } from "../../base/visible.ts";
import { listRegistered, removeRegistered } from "../../hook/plugins/registered-rules.ts";
import type { Core } from "../core.ts";
import { type Suggestion, suggestions } from "../grants/suggestions.ts";
import { describeTerms, keyOfTerms } from "../grants/terms.ts";
import { textView, type View } from "../view/blocks.ts";
import { describePlace, describeTask } from "../view/wording.ts";
import { type ButtonResult, type CommandSet, type ListEntry, listPage, pageOf } from "./command.ts";

const SUGGESTIONS = 6;

type Dependencies = Pick<Core, "home" | "log" | "grants" | "sessions" | "recordNotice">;

/** `rules` and `suggest`, and what their buttons do. */
export function grantCommands({ home, log, grants, sessions, recordNotice }: Dependencies): CommandSet {
  function rules(): ListEntry[] {
    const granted = grants.list().map((grant) => {
      const { machine, session } = grant;
      const scope = session ? `For "${describeTask(sessions.find({ machine, session }) ?? { session })}"` : "Always";
      const text = `${visibleLine(describeTerms(grant), 150)}\n${scope} in ${describePlace(grant)}, ${counted(grant.uses, "use")}`;
      return { text, button: { label: "Revoke", action: "revoke", subject: grant.id } };
    });
    const registered = listRegistered(home).map(({ name, pattern, action }) => {
      const text = `${visibleLine(pattern, 150)}\nAn agent's rule "${name}": it ${action}s`;
      // Short, to leave room for the name in a button's 64 bytes.
      return { text, button: { label: "Revoke", action: "rm", subject: name } };
    });
    return [...granted, ...registered];
  }

  /** The list as it was last shown. Its numbers stay, so that a second tap cannot hit the next rule. */
  let shown: ListEntry[] = [];

  function rulesPage(page: number): View {
    shown = rules();
    if (shown.length === 0) return textView("No grants yet. The buttons This session and Always make them.");
    return listPage("rules", shown, page);
  }

  /** `revoke` resolves with what it removed. */
  async function revoking(subject: string, revoke: () => Promise<string | undefined>): Promise<ButtonResult> {
    const isPressed = ({ button }: ListEntry) => button.subject === subject;
    if (!shown.some(isPressed)) shown = rules();
    const removed = await revoke();
    if (!removed) return { toast: "That rule is gone already." };
    shown = shown.map((entry) => (isPressed(entry) ? { ...entry, text: "(revoked)" } : entry));
    return { toast: `Revoked: ${removed}`, replace: listPage("rules", shown, pageOf(shown.findIndex(isPressed))) };
  }

  return {
    commands: [
      {
        name: "rules",
        description: "Your grants, to look over and revoke",
        usage: "[page]",
        run: async (page) => rulesPage(Number(page || 1)),
      },
      {
        name: "suggest",
        description: "Rules for what you keep approving",
        async run() {
          const entries = (await suggestions(log, grants)).slice(0, SUGGESTIONS).map((each) => ({
            text: `${visible(describeTerms(each.terms))}\nIn ${describePlace(each)}, it would have saved ${counted(each.count, "ask")}`,
            button: { label: "Accept", action: "accept", subject: keyOf(each) },
          }));
          if (entries.length > 0) return listPage("suggest", entries, 1);
          return textView("Nothing to suggest yet. What you approve twice in a project shows here.");
        },
      },
    ],
    actions: {
      revoke: (id, by) =>
        revoking(id, async () => {
          const grant = await grants.revoke(id, by);
          return grant && describeTerms(grant);
        }),
      rm: (name, by) =>
        revoking(name, async () => {
          if (!removeRegistered(home, name)) return undefined;
          recordNotice(`${by} revoked the agent's rule ${name}`);
          return name;
        }),
      async accept(key, by) {
        const suggestion = (await suggestions(log, grants)).find((each) => keyOf(each) === key);
        if (!suggestion) return { toast: 'That is accepted already, or no longer suggested. See "rules".' };
        const { terms, machine, project } = suggestion;
        for (const grant of grants.draft([terms], { machine, project }, by)) await grants.add(grant);
        return { toast: `Always allowed in that project: ${describeTerms(terms)}` };
      },
    },
  };
}

function keyOf({ machine, project, terms }: Suggestion): string {
  return createHash("sha256")
    .update(JSON.stringify([machine, project, keyOfTerms(terms)]))
    .digest("base64url");
}
