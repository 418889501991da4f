import { VERSION } from "../../base/version.ts";
import type { ServiceStatus } from "../../wire/protocol.ts";

/** What the service warns of, and what shows only from here: that it is of another version. */
export function warningsOf({ version = "unknown", warnings = [] }: ServiceStatus): string[] {
  if (version === VERSION) return warnings;
  const fix = "Upgrade the older, restart the service, and run `tapgate install`.";
  return [...warnings, `The service's version is ${version}, and this tapgate's is ${VERSION}. ${fix}`];
}
