const MAX_COMMAND_BYTES = 1024 * 1024;
const MAX_NESTING = 64;
/** The parser may make a node of each, and holds them all in memory before any work is counted. */
const MARKS = /[$(){}<>|;&`*?[=]/g;
const MAX_MARKS = 100_000;

/** The unit of work is about a microsecond. It is counted, so that a verdict does not depend on the machine's load. */
const MAX_WORK = 1_500_000;
/** Past this, folders are no longer searched. The rest is kept for finding blocks in what remains of the command. */
const MAX_WORK_WITH_SEARCHES = 1_200_000;

const SPLIT_IT = "Split it into simpler ones.";
const USE_A_FILE = "Put the data in a file, or split the command.";
export const TOO_DEEP = `The command is nested more than ${MAX_NESTING} levels deep. ${SPLIT_IT}`;
export const TOO_SLOW = `The command takes too long to judge. ${SPLIT_IT}`;

/** The command is past a limit. The message says which, and what to do instead. */
export class LimitError extends Error {}

/** Bounds all the work of one verdict, scripts and looks at the disk included. */
export class WorkMeter {
  #done = 0;

  charge(units: number): void {
    this.#done += units;
    if (this.#done > MAX_WORK) throw new LimitError(`The command expands to too many parts to be judged. ${SPLIT_IT}`);
  }

  get allowsSearches(): boolean {
    return this.#done <= MAX_WORK_WITH_SEARCHES;
  }
}

/** Keeps what one text expands to, scripts inside it included, in proportion to its length. */
export class Budget {
  readonly meter: WorkMeter;
  #left: number;
  #depth = 0;

  constructor(command: string, meter = new WorkMeter()) {
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
      throw new LimitError(`The command is longer than 1 MB. ${USE_A_FILE}`);
    if (command.length - command.replace(MARKS, "").length > MAX_MARKS)
      throw new LimitError(`The command has too many operators and brackets to be judged. ${USE_A_FILE}`);
    this.meter = meter;
    this.#left = 400_000 + 24 * command.length;
  }

  /** The unit is roughly one character handled. */
  spend(units: number): void {
    this.#left -= units;
    if (this.#left < 0) throw new LimitError(`The command expands too far to be judged. ${SPLIT_IT}`);
    this.meter.charge(units / 10);
  }

  nested<Result>(work: () => Result): Result {
    if (++this.#depth > MAX_NESTING) throw new LimitError(TOO_DEEP);
    const result = work();
    this.#depth--;
    return result;
  }
}
