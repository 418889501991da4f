/** An address that is sure to be on this machine, with or without a port and a path. `localhost:80@a.example` is not. */
export const LOOPBACK_URL = /^(https?:\/\/)?(localhost|127\.0\.0\.1|\[::1\])(:\d+)?([/?]|$)/;

export function isLoopbackUrl(address: string): boolean {
  return LOOPBACK_URL.test(address);
}

/** The same for a host's bare name, as a program takes it that would look up anything more. */
export function isLoopbackHost({ value }: { value: string }): boolean {
  return !/[/?]/.test(value) && isLoopbackUrl(value.includes(":") ? `[${value}]` : value);
}
