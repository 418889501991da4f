import type { Home } from "../base/config/home.ts";
import type { FileUse } from "../policy/secrets/file-tools.ts";
import type { AskReply, Question } from "../wire/request.ts";

export type Env = Record<string, string | undefined>;

/** What a tool call does, whatever its agent calls it. `input` is the agent's own input, untouched. */
export type Tool = { name: string; input: Record<string, unknown> } & (
  | {
      kind: "shell" | "powershell";
      command: string;
      description?: string;
      /** Where the call names a folder of its own to run in. */
      cwd?: string;
      /** It asks to run outside the agent's sandbox. */
      unsandboxed?: boolean;
    }
  | ({ kind: "read" | "write"; paths: string[]; patch?: string } & Omit<FileUse, "cwd" | "operation">)
  | {
      kind: "spawn" | "other";
      /** It removes the worktree that the session is in, with its branch. */
      removesWorktree?: { force: boolean };
    }
);

interface AgentSession {
  /** The agent's name. */
  agent: string;
  session: string;
  cwd: string;
  /** The folder where the session started. */
  startDir: string;
  /** The agent's permission mode, where the event gives it. */
  mode?: string;
  transcript?: string;
  subagent?: { id?: string; type?: string };
}

/** One event from an agent, in tapgate's terms. */
export type AgentEvent = AgentSession &
  (
    | {
        type: "before-tool";
        tool: Tool;
        callId?: string;
        /** An "ask" answer is proven to put this call before a person. */
        canPrompt: boolean;
      }
    /**
     * The agent would prompt for this call, and takes our answer if that comes first.
     * Unless `onScreen`, its dialog waits for the hook to end. `suggestions` are its rules against being asked again.
     */
    | { type: "prompt"; tool: Tool; onScreen: boolean; suggestions: unknown[] }
    /** An MCP server asks the user for input. It has no `schema` where it wants a link opened. */
    | { type: "form"; tool: Tool; onScreen: false; server: string; message: string; schema: unknown }
    /** The agent's auto mode refused a call, with no prompt. */
    | { type: "refusal"; tool: Tool; callId?: string; reason: string }
    /** `succeeded` is undefined where the agent does not say. */
    | { type: "after-tool"; tool: Tool; callId?: string; succeeded?: boolean; durationMs?: number }
    /** The agent waits at a prompt of its own. */
    | { type: "waiting"; message: string }
    | { type: "settings-change"; file: string }
    | { type: "subagent-start" | "subagent-stop" }
    | { type: "session-start" }
    | { type: "session-end"; cleared: boolean }
    /** The prompt may be a person's, a delivered message, or the agent's own wake-up. */
    | { type: "turn-start"; prompt: string }
    /** `message` is the agent's last one. Some agents leave it to the transcript. */
    | { type: "turn-end"; message?: string; waitsForTasks: boolean }
    | { type: "turn-failure"; cause: string }
    | { type: "other" }
  );

export type EventOf<Type extends AgentEvent["type"]> = AgentEvent & { type: Type };
export type ToolEvent = EventOf<"before-tool">;
export type PromptEvent = EventOf<"prompt" | "form">;
export type CallEvent = ToolEvent | PromptEvent | EventOf<"after-tool">;

/** What a prompt of the agent's own asks. `approve` puts the owner's yes in the agent's terms. */
export type Prompt = { approve(reply: AskReply): Pick<HookAnswer, "updatedInput" | "sessionRules"> } & (
  | { kind: "permission"; sessionRule?: string }
  | { kind: "question"; questions: [Question, ...Question[]] }
  | { kind: "plan"; plan: string }
);

export interface HookAnswer {
  /** `none` leaves the call to the agent. */
  decision: "allow" | "deny" | "ask" | "none";
  /** Never empty on a deny. */
  reason?: string;
  /** With a deny: the turn ends too, where the agent can do that. */
  endsTurn?: boolean;
  /** The tool's whole new input, or a form's values. */
  updatedInput?: Record<string, unknown>;
  /** With an allow at a prompt: the agent's own permissions to add for the rest of the session. */
  sessionRules?: object[];
  /** Text for the model. */
  context?: string;
  /** Text for the person at the terminal. */
  warning?: string;
}

export const NO_OPINION: HookAnswer = { decision: "none" };

export interface HookOutput {
  stdout: string;
  stderr: string;
  exitCode: 0 | 2;
}

export type SessionStep = EventOf<"session-start" | "turn-start" | "turn-end" | "turn-failure" | "session-end">;

/** The process that started the hook. */
export interface AgentProcess {
  pid: number;
  args: string[];
  hasTerminal: boolean;
  /** When the hook last saw it start or end a turn. */
  lastTurnAt?: number;
}

/** What an agent can tell of a session beyond its event. */
export interface SessionFacts {
  /** It runs one prompt and exits. */
  headless: boolean;
  /** Of a prompt: a person typed it. */
  typed: boolean;
  name?: string;
  /** What the event leaves out: the last words of a turn, or the failure that ended a session. */
  lastMessage?: string;
  /** Of a turn that met a usage limit: whether the agent goes on by itself once that resets. */
  resumesAtReset?: boolean;
  /** Of a start: the session whose conversation it goes on with, under a new id. */
  forkedFrom?: string;
  /** Where the agent itself says whether it is busy. */
  statusFile?: string;
  /** Where it takes messages, and whether its settings let one through. */
  inbox?: { socket: string; accepts: boolean };
}

/** How one agent talks to a hook. */
export interface Agent {
  name: string;
  /** After this long the agent runs the command anyway, unless its entry says otherwise. */
  defaultTimeoutSeconds: number;
  /** It runs calls that write one at a time, but starts the next without waiting for the hook that follows one. */
  reportsCallsLate?: boolean;
  /** Throws a UserError that names the fault in a payload it cannot read. */
  readEvent(payload: unknown, hookProcess: { env: Env; cwd: string }): AgentEvent;
  /** Reads a tool call again after a rewrite. */
  readTool(name: string, input: Record<string, unknown>, cwd?: string): Tool;
  /** `event` is undefined where the payload could not be read. */
  reply(answer: HookAnswer, event?: AgentEvent["type"]): HookOutput;
  inspectSession(event: SessionStep, agent: AgentProcess, env: Env): Promise<SessionFacts>;
  /** For an agent whose prompts a hook can answer. It gives undefined for one that cannot be asked on a card. */
  readPrompt?(event: EventOf<"prompt">): Promise<Prompt | undefined>;
  /** Whether its own permissions are sure to weigh this command, given no opinion. */
  weighsCommand?(call: ToolEvent, agent: Pick<AgentProcess, "pid" | "args">, env: Env): Promise<boolean>;
  /** The mode in which a model of its own checks each call that a hook does not allow. */
  autoMode?: string;
  /** Whether the agent is showing a dialog of its own just now. Undefined where that cannot be told. */
  showsDialog?(env: Env): boolean | undefined;
  /** What in the changed settings would stop the gate from running, if anything does. */
  switchesOff?(change: EventOf<"settings-change">, home: Home, env: Env): Promise<string | undefined>;
}

/** One of the agent's events that tapgate listens to. */
export interface Subscription {
  event: string;
  matcher?: string;
  /**
   * `waits`: decides, and may wait for a person. `decides`: decides at once.
   * `relays`: may wait for a person, but must never block. `records`: does neither.
   */
  role: "waits" | "decides" | "relays" | "records";
}

/** Where an agent keeps its hooks, and how it spells one. */
export interface AgentSettings {
  title: string;
  program: string;
  /** The user's file is `folder/file` in their home, unless `folderVariable` names another folder. */
  folder: string;
  folderVariable?: string;
  file: string;
  /** Relative to a project. */
  projectFile: string;
  /** Its other settings files, by where they lie. A name that ends in `.d` is a folder of them. */
  otherFiles?: { user?: string[]; project?: string[]; repository?: string[]; system?: string[] };
  /** What it accepts beyond strict JSON. With anything else it loads no hook from the file. */
  tolerates: ("bom" | "comments")[];
  /** Settings that stop our hook from any of its files: a dotted key and its value. */
  offSwitches: Record<string, boolean>;
  /** Finds such a setting that counts only in the system's files. */
  systemOffSwitch?(value: unknown): string | undefined;
  /** The keys under which the events lie. */
  eventsAt: string[];
  /** What the file must hold beside the entries. Where only these keys would be left, it goes with the entries. */
  requiredKeys?: Record<string, unknown>;
  /** The built file that runs the entries, for an agent that takes a plugin in place of commands. */
  plugin?: string;
  /** How an entry gives its time limit, where that is not `timeout` in seconds. */
  timeout?: { key: string; perSecond: number };
  /** Its name for the tool that runs shell commands. */
  shellTool: string;
  /** The gate's own event comes first. */
  subscriptions: [Subscription, ...Subscription[]];
  /** The item to add to an event's list. `timeout` is in the agent's own unit. */
  entry(command: string, timeout: number, subscription: Subscription): object;
}

export type InstallableAgent = Agent & { settings: AgentSettings };
