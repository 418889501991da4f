import { expect, test } from "vitest";
import { isLoopbackHost, isLoopbackUrl } from "../../src/base/loopback.ts";

test("a bare host is loopback only under one of its three names", () => {
  const hosts = ["localhost", "127.0.0.1", "::1", "127.999.0.1", "localhost:80", "localhost/a", "[::1]", "0.0.0.0", ""];
  expect(hosts.filter((value) => isLoopbackHost({ value }))).toEqual(["localhost", "127.0.0.1", "::1"]);
});

test("an address may add a port and a path, but no other host", () => {
  const addresses = ["http://[::1]:3000/a", "localhost:80", "localhost:80@a.example", "http://localhost.a.example"];
  expect(addresses.map(isLoopbackUrl)).toEqual([true, true, false, false]);
});
