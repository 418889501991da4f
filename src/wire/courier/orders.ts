// What the service can ask of a machine. A new order needs its fields, its result, and a case in `carryOut`.
import * as z from "zod/mini";
import { id } from "../events.ts";
import { delivery, stops } from "../sessions.ts";

/** A checkpoint by its id, or a session's latest. */
const target = z.union([z.object({ id }), z.object({ session: z.string(), project: z.string() })]);

const sentFile = z.object({ name: z.string(), base64: z.string() });

const order = z.discriminatedUnion("type", [
  z.object({ type: z.literal("stops"), stops }),
  z.object({ type: z.literal("message"), session: z.string(), text: z.string(), file: z.optional(sentFile) }),
  /** It only looks, unless the owner has confirmed the plan with that fingerprint. */
  z.object({
    type: z.literal("undo"),
    target,
    confirmed: z.optional(z.object({ fingerprint: z.string(), by: z.string() })),
  }),
  z.object({ type: z.literal("diff"), target: z.union([target, z.object({ outgoing: id })]) }),
]);

export const RESULTS = {
  stops: z.literal("applied"),
  message: delivery,
  undo: z.object({
    id,
    kind: z.enum(["session", "turn", "call", "undo"]),
    ageMs: z.number(),
    label: z.string(),
    /** What it would do, or has done, masked. */
    steps: z.string(),
    /** Absent where there is nothing to restore. */
    fingerprint: z.optional(z.string()),
    undoId: z.optional(id),
    hasFailed: z.boolean(),
    /** The turn that a session's latest call belongs to. */
    turn: z.optional(id),
  }),
  diff: z.object({
    files: z.array(
      z.object({
        path: z.string(),
        state: z.enum(["new", "deleted", "changed"]),
        added: z.number(),
        removed: z.number(),
        diff: z.optional(z.string()),
        note: z.optional(z.string()),
        isUncounted: z.optional(z.boolean()),
      }),
    ),
    /** Absent for a commit or a push. */
    turn: z.optional(z.object({ label: z.string(), ageMs: z.number() })),
  }),
} satisfies Record<Order["type"], z.ZodMiniType>;

/** How a machine's agents are doing. */
export const machineReport = z.object({
  /** The sessions whose agent still runs. */
  live: z.array(z.string()),
  /** What the agents themselves say that they are doing, by session. No event tells of an interrupted turn. */
  activity: z.record(z.string(), z.enum(["idle", "busy", "waiting"])),
  /** The stops that hold there now. Absent where they cannot be read. */
  stops: z.optional(stops),
  /** Why its config does not load. */
  configFault: z.optional(z.string()),
  hasPlugins: z.boolean(),
});

const reply = z.discriminatedUnion("state", [
  z.object({ state: z.literal("done"), result: z.unknown() }),
  z.object({ state: z.literal("failed"), cause: z.string() }),
]);

/** `POST /v1/courier`: a joined machine reports, and waits a few seconds for its next orders. */
export const courierReport = z.extend(machineReport, {
  replies: z.array(z.object({ id, reply })),
  /** It will come again though no agent runs there. */
  stays: z.optional(z.boolean()),
});

/** Each is handed out once, so one that is lost on the way is never carried out twice. */
export const courierOrders = z.array(z.object({ id, order }));

export type Order = z.output<typeof order>;
export type UndoOrder = Extract<Order, { type: "undo" }>;
export type DiffOrder = Extract<Order, { type: "diff" }>;
export type Target = z.output<typeof target>;
export type ResultOf<Of extends Order> = z.output<(typeof RESULTS)[Of["type"]]>;
export type SentFile = z.output<typeof sentFile>;
export type Reply = z.output<typeof reply>;
export type MachineReport = z.output<typeof machineReport>;
export type CourierReport = z.output<typeof courierReport>;
export type CourierOrders = z.output<typeof courierOrders>;
