import { isCancel } from "@clack/prompts";
import { UserError } from "../../../base/errors.ts";

/** A prompt's answer. Ctrl-C ends the setup. */
export async function answered<Value>(prompt: Promise<Value | symbol>): Promise<Exclude<Value, symbol>> {
  const value = await prompt;
  if (isCancel(value))
    throw new UserError("Setup stopped. The finished steps are kept; `tapgate setup` starts it again.");
  return value as Exclude<Value, symbol>;
}
