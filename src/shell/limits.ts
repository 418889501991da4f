export const MAX_COMMAND_BYTES = 1024 * 1024;
export const MAX_NESTING = 64;

export const TOO_DEEP = `The command is nested more than ${MAX_NESTING} levels deep. Split it into simpler ones.`;

/** The command is past a limit. The message says which, and what to do instead. */
export class LimitError extends Error {}

/** Keeps the work on one command, scripts inside it included, in proportion to its length. */
export class Budget {
  #left: number;
  #depth = 0;

  constructor(command: string) {
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
      throw new LimitError("The command is longer than 1 MB. Put the data in a file, or split the command.");
    }
    this.#left = 400_000 + 24 * command.length;
  }

  /** The unit is roughly one character handled. */
  spend(units: number): void {
    this.#left -= units;
    if (this.#left < 0) throw new LimitError("The command expands too far to be judged. Split it into simpler ones.");
  }

  nested<Result>(work: () => Result): Result {
    if (++this.#depth > MAX_NESTING) throw new LimitError(TOO_DEEP);
    const result = work();
    this.#depth--;
    return result;
  }
}
