import type { KeyvStoreAdapter } from "keyv";

/** Where Keyv keeps its records. */
export interface Backend {
  /** Namespaces that share one adapter erase each other, so each call gives a new one. */
  adapter(): Promise<KeyvStoreAdapter>;
  close(): Promise<void>;
}
