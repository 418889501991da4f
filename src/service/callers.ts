import { hostname } from "node:os";
import type { Machines } from "./machines.ts";

/** The hook's side of a connection. */
export interface Caller {
  machine: string;
  isLocal: boolean;
  /** False once its token is revoked. */
  stillWelcome(): Promise<boolean>;
}

export type Identify = (authorization: string | undefined) => Promise<Caller | undefined>;

/** For the Unix socket, which only the home's owner can open. */
export const asLocal: Identify = async () => ({ machine: hostname(), isLocal: true, stillWelcome: async () => true });

export function byToken(machines: Machines): Identify {
  return async (authorization) => {
    const token = authorization?.match(/^Bearer (\S+)$/)?.[1];
    const machine = token && (await machines.identify(token));
    if (!token || !machine) return undefined;
    return { machine, isLocal: false, stillWelcome: async () => (await machines.identify(token)) === machine };
  };
}
