import * as z from "zod/mini";
import { UserError } from "../base/errors.ts";
import { isLoopbackUrl } from "../base/loopback.ts";

/** `remote.json`: the service that this machine joined. */
export const remoteSchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  token: z.string(),
  /** The owner accepts plain HTTP beyond loopback. */
  privateNetwork: z.optional(z.boolean()),
});

export type Remote = z.output<typeof remoteSchema>;

/** Anyone on the path of plain HTTP could read the token, or answer "approved". */
export function refusePlainHttp({ url, privateNetwork }: Omit<Remote, "token">): void {
  const { protocol, hostname } = new URL(url);
  if (protocol === "https:" || isLoopbackUrl(hostname) || privateNetwork) return;
  throw new UserError(
    `${url} is plain HTTP beyond this machine. Use https or an SSH tunnel, or join with --private-network if you trust the network.`,
  );
}
