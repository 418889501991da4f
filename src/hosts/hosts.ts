import { UserError } from "../config/errors.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";
import type { InstallableHost } from "./host.ts";

export const HOSTS = [claude, droid, codex, gemini, copilot];

export function findHost(name: string): InstallableHost {
  const host = HOSTS.find((each) => each.name === name);
  if (host) return host;
  throw new UserError(`Unknown host "${name}". Choose one of: ${HOSTS.map((each) => each.name).join(", ")}.`);
}
