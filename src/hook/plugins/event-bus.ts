import { EventEmitter } from "node:events";
import type { HookEvent } from "./events.ts";

export interface BusEvents {
  "hooks:pre-execute": [{ event: HookEvent; hookCount: number }];
  "hooks:post-execute": [
    { event: HookEvent; aborted: boolean; hooksExecuted: number; hooksFailed: number; totalExecutionTime: number },
  ];
  "hooks:error": [{ event: HookEvent; hook: string; error: Error }];
}

export type EventBus = EventEmitter<BusEvents>;

export function createEventBus(): EventBus {
  return new EventEmitter<BusEvents>();
}
