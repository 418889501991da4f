export const LOOPBACK_URL = /^(https?:\/\/)?(localhost|127\.0\.0\.1|\[::1\])(:\d+)?([/?]|$)/;

/** An address that is sure to be on this machine, with or without a port and a path. `localhost:80@a.example` is not. */
export function isLoopbackUrl(address: string): boolean {
  return LOOPBACK_URL.test(address);
}

/** For a program that takes a host's bare name, and would look up anything more. */
export function isLoopbackHost({ value }: { value: string }): boolean {
  return ["localhost", "127.0.0.1", "::1"].includes(value);
}
