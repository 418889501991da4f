import { UserError } from "../config/errors.ts";
import { claude } from "./claude.ts";
import type { InstallableHost } from "./host.ts";

export const HOSTS = [claude];

export function findHost(name: string): InstallableHost {
  const host = HOSTS.find((each) => each.name === name);
  if (host) return host;
  throw new UserError(`Unknown host "${name}". Choose one of: ${HOSTS.map((each) => each.name).join(", ")}.`);
}
