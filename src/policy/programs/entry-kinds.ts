import type { Program } from "../engine/program.ts";

// The commonest shapes of an entry. Each lists its harmless flags, and any other flag asks.

/** Prints what it knows. Its operands are names, and no files. */
export function reads(switches = "", values = ""): Program {
  return { rating: "read", operands: "text", strict: true, switches, values };
}

/** Like `reads`, where an operand could be a further subcommand, and so asks. */
export function bare(switches = "", values = ""): Program {
  return { ...reads(switches, values), commands: {} };
}

/** Prints what is in the files that it is given. */
export function readsFiles(switches = "", values = ""): Program {
  return { rating: "read", strict: true, switches, values };
}

/** Runs the project's code, settings or tools. Its operands must lie in the project. */
export function checks(switches = "", values = ""): Program {
  return { rating: "check", strict: true, forwardsFlags: true, switches, values };
}

/** Ordinary work in the project. `does` completes a sentence that starts with the command's name. */
export function works(does: string, switches = "", values = ""): Program {
  return { rating: "work", does, strict: true, forwardsFlags: true, switches, values };
}

/** Rewrites the files that it is given, unless one of the flags in `reportsOnly` is there. */
export function rewrites(reportsOnly: string, switches = "", values = ""): Program {
  return { ...formatter(reportsOnly), ...checks(`${reportsOnly} ${switches}`, values) };
}

/** Like `rewrites`, for a tool whose flags are all harmless and need no list. */
export function formatter(reportsOnly: string): Program {
  return { rating: "check", switches: reportsOnly, rewritesUnless: reportsOnly, editsSource: true };
}
