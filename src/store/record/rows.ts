import type { AuditEvent } from "../../wire/events.ts";

/** What every event has. One of a type that tapgate does not know may have any other fields that survive JSON. */
export interface BaseEvent {
  type: string;
  id?: string;
  /** Milliseconds since the epoch. */
  at?: number;
}

export type AnyEvent = BaseEvent & Record<string, unknown>;

/** An event as the log gives it back. */
export type Recorded<Type extends string = string> = { id: string; at: number; machine: string } & ([Type] extends [
  AuditEvent["type"],
]
  ? AuditEvent & { type: Type }
  : AnyEvent);

export interface EventRow {
  seq: number;
  id: string;
  at: number;
  type: string;
  machine: string;
  body: string;
  steps: string | null;
}

export function eventOf<Type extends string>({ id, at, type, machine, body, steps }: EventRow): Recorded<Type> {
  const trail = type === "decision" && { steps: JSON.parse(steps ?? "[]") };
  return { id, at, type, machine, ...JSON.parse(body), ...trail };
}

export function rowOf(event: AnyEvent, machine: string): [unknown, unknown, string, string, string | null, string] {
  const { id, at, type, ...body } = event;
  if (type !== "decision") return [id, at, type, JSON.stringify(body), null, machine];
  const { steps, ...rest } = body;
  return [id, at, type, JSON.stringify(rest), JSON.stringify(steps), machine];
}
