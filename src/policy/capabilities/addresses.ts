import { isLoopbackUrl } from "../../base/loopback.ts";
import { findTokens } from "../secrets/token-shapes.ts";
import type { Capability } from "../verdict.ts";

/** No login, and nothing that curl would expand into other hosts. */
const ADDRESS = /^(?:(https?):\/\/)?([a-z\d][a-z\d.-]*|\[::1\])(?::(\d+))?(?:[/?#]|$)/i;
/** Other spellings of an address, and where a cloud machine is handed its credentials. */
const DOUBTFUL_HOST = /^(169\.254\.|127\.|0|\d+$|100\.100\.100\.200$|metadata(\.|$)|instance-data)|\.(localhost|)$/;
const CREDENTIAL_IN_QUERY =
  /[?&]([\w-]*(token|secret|passw(or)?d|signature|credential|(api|access|private)[_-]?key)|key|auth|sig|pwd|jwt)=/i;

/** What covers a request to this address, for the shell and for an agent's fetch tool alike. */
export function capabilityToReach(url: string): (Capability & { isLocal: boolean }) | undefined {
  const [, scheme, spelled, given] = ADDRESS.exec(url) ?? [];
  const host = spelled?.toLowerCase();
  if (host === undefined) return undefined;
  if (isLoopbackUrl(host) || host === "0.0.0.0") {
    const port = given ?? (scheme?.toLowerCase() === "https" ? "443" : "80");
    return { id: `localhost ${port}`, label: `any request to localhost:${port}`, isLocal: true };
  }
  if (DOUBTFUL_HOST.test(host) || CREDENTIAL_IN_QUERY.test(url) || findTokens(url).length > 0) return undefined;
  const place = given === undefined ? host : `${host}:${given}`;
  return { id: `read-host ${place}`, label: `reading from ${place}`, isLocal: false };
}

/** `github.com/owner/name`, from any spelling of a repository's address. A login in it is left out. */
export function repositoryAt(url: string): string {
  return url
    .replace(/^[a-z+]+:\/\//i, "")
    .replace(/^[^/]*@/, "")
    .replace(":", "/")
    .replace(/(\.git)?\/?$/, "");
}
