// Claude Code's own dialogs, and what each takes for an answer.
import * as z from "zod/mini";
import type { QuestionAnswer } from "../../wire/request.ts";
import type { EventOf, Prompt, Tool } from "../agent.ts";

const ACCEPT_EDITS = { type: "setMode", mode: "acceptEdits", destination: "session" };

const question = z.object({
  question: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.optional(z.string()) })),
  multiSelect: z._default(z.boolean(), false),
});

/** The suggestions that a card can put into words. Any other is never offered. */
const suggestion = z.discriminatedUnion("type", [
  z.object({ type: z.literal("setMode"), mode: z.literal("acceptEdits") }),
  z.object({ type: z.literal("addDirectories"), directories: z.array(z.string()) }),
  z.object({
    type: z.literal("addRules"),
    behavior: z.literal("allow"),
    rules: z.array(z.object({ toolName: z.string(), ruleContent: z.optional(z.string()) })),
  }),
]);

export function readPrompt({ tool, suggestions }: EventOf<"prompt">): Prompt | undefined {
  if (tool.name === "AskUserQuestion") return questionsIn(tool);
  if (tool.name === "ExitPlanMode") {
    const { plan } = tool.input;
    return {
      kind: "plan",
      plan: typeof plan === "string" ? plan : "",
      // The dialog ignores an approval without `updatedInput`.
      approve: () => ({ updatedInput: {}, sessionRules: [ACCEPT_EDITS] }),
    };
  }

  const offered = suggestions.flatMap((each) => suggestion.safeParse(each).data ?? []);
  // Most name a settings file as their destination, and would outlast the session there.
  const sessionRules = offered.map((each) => ({ ...each, destination: "session" }));
  return {
    kind: "permission",
    sessionRule: offered.flatMap(describe).join(", ") || undefined,
    approve: ({ forSession }) => (forSession ? { sessionRules } : {}),
  };
}

function questionsIn({ input }: Tool): Prompt | undefined {
  const asked = z.array(question).safeParse(input.questions).data ?? [];
  const [first, ...others] = asked.map(({ question: text, options, multiSelect }) => {
    return { text, options, multiSelect, writeIn: "text" as const };
  });
  if (!first) return undefined;
  return {
    kind: "question",
    questions: [first, ...others],
    approve({ answers = [] }) {
      const given = asked.map((each, at) => [each.question, wordsOf(each, answers[at])]);
      return { updatedInput: { ...input, answers: Object.fromEntries(given) } };
    },
  };
}

function wordsOf(asked: z.output<typeof question>, answer: QuestionAnswer = { options: [] }): string {
  const chosen = [...answer.options.map((at) => asked.options[at]?.label), answer.text].flatMap((each) => each || []);
  // As the client's own dialog does, so that one label cannot pass for two.
  return chosen.map((each) => (asked.multiSelect && /, |"/.test(each) ? JSON.stringify(each) : each)).join(", ");
}

function describe(offer: z.output<typeof suggestion>): string[] {
  switch (offer.type) {
    case "setMode":
      return ["all edits in the project"];
    case "addDirectories":
      return offer.directories.map((folder) => `files in ${folder}`);
    case "addRules":
      return offer.rules.map(describeRule);
  }
}

function describeRule({ toolName, ruleContent }: { toolName: string; ruleContent?: string }): string {
  const folder = toolName === "Read" && /^\/(\/.*)\/\*\*$/.exec(ruleContent ?? "")?.[1];
  if (folder) return `reading anything in ${folder}`;
  return ruleContent ? `${toolName}(${ruleContent})` : `any use of ${toolName}`;
}
