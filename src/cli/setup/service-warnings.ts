import { VERSION } from "../../base/version.ts";
import type { ServiceStatus } from "../../wire/protocol.ts";
import { FIRST_VERSION, versionWarning } from "../../wire/versions.ts";

/** What the service warns of, and what shows only from here: an old service cannot say that it is one. */
export function warningsOf({ version = FIRST_VERSION, warnings = [] }: ServiceStatus): string[] {
  return [...new Set([...warnings, ...versionWarning(version, { name: "tapgate on this machine", version: VERSION })])];
}
