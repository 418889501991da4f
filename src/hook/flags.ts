import { parseArgs } from "node:util";
import { messageOf } from "../base/errors.ts";

const text = { type: "string" } as const;
const options = {
  host: { ...text, default: "claude" },
  home: text,
  "max-wait": text,
  // Only the relay gives these two. The first takes the agent's process id.
  "start-judge": text,
  "judge-failed": { type: "boolean" },
} as const;

export type Flags = ReturnType<typeof parseArgs<{ options: typeof options }>>["values"] & { fault?: string };

export function readFlags(args: string[]): Flags {
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    // A bad flag must still be refused in the right agent's words, and go on the right home's record.
    const { host, home } = parseArgs({ args, options, strict: false }).values;
    const given = (value: unknown) => (typeof value === "string" ? value : undefined);
    return { host: given(host) ?? options.host.default, home: given(home), fault: messageOf(error) };
  }
}
