import { rm } from "node:fs/promises";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { KeyedMutex } from "../base/keyed-mutex.ts";
import type { EventStore } from "../store/record/event-store.ts";
import { linesOf, recordLines } from "../store/record/spool-reader.ts";
import { type News, news } from "../wire/protocol.ts";
import { sealSpool } from "../wire/spool.ts";

/** Many times what one delivery holds, since that is how much can be repeated. */
const REMEMBERED_IDS = 10_000;

/** Takes in every machine's spool. News is acted on first, so that a slow or full database holds up no notice. */
export class SpoolIntake {
  readonly #mutex = new KeyedMutex();
  /** The files whose news has been taken, until they are recorded and removed. */
  readonly #heardFiles = new Set<string>();
  readonly #heardIds = new Set<string>();

  constructor(
    private readonly home: Home,
    private readonly machine: string,
    private readonly log: EventStore,
    private readonly take: (news: News, machine: string) => Promise<void>,
  ) {}

  /** Acts on the news that this machine's hooks have left. */
  catchUp(): Promise<void> {
    return this.#mutex.run(`news/${this.machine}`, async () => {
      for (const path of sealSpool(this.home).filter((each) => !this.#heardFiles.has(each))) {
        await this.#hear(linesOf(path), this.machine);
        this.#heardFiles.add(path);
      }
    });
  }

  /** Records and removes the files that `catchUp` has read. */
  recordHeard(): Promise<void> {
    return this.#mutex.run("record", async () => {
      for (const path of [...this.#heardFiles]) {
        await recordLines(this.home, this.log, linesOf(path), this.machine);
        await rm(path, { force: true });
        this.#heardFiles.delete(path);
      }
    });
  }

  async empty(): Promise<void> {
    // The first round may find only a backlog.
    for (let round = 0; round < 2; round++) {
      await this.catchUp();
      await this.recordHeard();
    }
  }

  /** Lines from a joined machine's spool, or from a hook that could not write to its own. */
  async deliver(lines: string[], machine: string): Promise<void> {
    if (machine === this.machine) await this.catchUp().catch(() => {});
    await this.#mutex.run(`news/${machine}`, () => this.#hear(lines, machine));
    await recordLines(this.home, this.log, lines, machine);
  }

  async #hear(lines: AsyncIterable<string> | string[], machine: string): Promise<void> {
    for await (const line of lines) {
      const entry = line && attempt(() => news.safeParse(JSON.parse(line)).data);
      if (!entry || this.#heardIds.has(entry.id)) continue;
      await this.take(entry, machine);
      this.#heardIds.add(entry.id);
      const [oldest = ""] = this.#heardIds;
      if (this.#heardIds.size > REMEMBERED_IDS) this.#heardIds.delete(oldest);
    }
  }
}
