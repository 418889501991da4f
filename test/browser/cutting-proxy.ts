import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A tunnel on loopback that can fall silent, lose only the answers, or hold back the answers to some requests. */
export async function cuttingProxy(target: string) {
  const faults = { isSilent: false, losesReplies: false, delayFor: (_request: string) => 0 };
  const sockets = new Set();
  const server = createServer((browser) => {
    const service = connect(Number(new URL(target).port), "127.0.0.1");
    let delayMs = 0;
    browser.on("data", (bytes) => {
      delayMs = faults.delayFor(bytes.toString());
      if (faults.isSilent) return;
      // The service may have closed an idle connection during the silence. A real tunnel then resets it.
      if (service.writable) service.write(bytes);
      else browser.resetAndDestroy();
    });
    service.on("data", (bytes) =>
      setTimeout(() => faults.isSilent || faults.losesReplies || browser.write(bytes), delayMs),
    );
    for (const [socket, other] of [
      [browser, service],
      [service, browser],
    ]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => faults.isSilent || other.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const through = (link: string) => Object.assign(new URL(link), { port: server.address().port }).href;
  return { faults, through };
}
