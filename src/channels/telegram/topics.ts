import type { Api } from "grammy";
import { projectName } from "../../service/view/wording.ts";
import type { Memory } from "./memory.ts";
import { mayPass } from "./send-queue.ts";

/** The owner can switch topics on, or give the bot the right to make them, at any time. */
const RECHECK_MS = 10 * 60_000;

/** Says which topic of the cards' chat a message goes to. Undefined means the chat itself. */
export class Topics {
  #withoutTopicsUntil = 0;

  constructor(
    private readonly api: Api,
    private readonly memory: Memory,
    /** Where it is set, everything goes there. */
    private readonly pinned?: number,
  ) {}

  async find(chatId: number, project: string | undefined): Promise<number | undefined> {
    if (this.pinned !== undefined || project === undefined) return this.pinned;
    return this.memory.topicOf(project) ?? (await this.#create(chatId, project));
  }

  /** The project gets a new topic with its next message. */
  forget(project: string | undefined): void {
    if (project !== undefined) this.memory.keepTopic(project, undefined);
  }

  async #create(chatId: number, project: string): Promise<number | undefined> {
    if (performance.now() < this.#withoutTopicsUntil) return undefined;
    try {
      const hasTopics =
        chatId < 0 ? (await this.api.getChat(chatId)).is_forum : (await this.api.getMe()).has_topics_enabled;
      if (hasTopics) {
        const { message_thread_id } = await this.api.createForumTopic(chatId, projectName(project) || "tapgate");
        this.memory.keepTopic(project, message_thread_id);
        return message_thread_id;
      }
    } catch (error) {
      // The card goes to the chat itself rather than wait, and the next one tries again.
      if (mayPass(error)) return undefined;
    }
    this.#withoutTopicsUntil = performance.now() + RECHECK_MS;
    return undefined;
  }
}
