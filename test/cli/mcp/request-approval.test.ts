import { expect, test } from "vitest";
import { TOKEN } from "../../hook/gate/agent.ts";
import { gate } from "../../support/gate.ts";
import { decisions } from "../../support/service.ts";
import { buttonsOf } from "../../support/telegram/server.ts";
import { connectMcp } from "./client.ts";

async function setUp(config = {}) {
  const product = await gate({ config });
  return { ...product, ...(await connectMcp(product.box)) };
}

test("the owner's tap answers each request, which no allow or grant can", async () => {
  const { box, telegram, call } = await setUp({ allow: ["ls"] });
  const harmless = call("request_approval", { action: "ls" });
  const mail = call("request_approval", { action: "Email the customers", description: `With ${TOKEN}` });
  const [harmlessCard, mailCard] = [await telegram.card("ls\n"), await telegram.card("Email the customers")];
  expect(mailCard.text).toContain("With [masked]");
  expect(buttonsOf(mailCard)).toHaveLength(2);

  telegram.press(mailCard, "Approve");
  expect(await mail).toEqual({ approved: true, message: expect.stringContaining("Owner") });
  telegram.press(harmlessCard, "Deny");
  expect(await harmless).toEqual({ approved: false, message: expect.stringContaining("denied") });
  expect(await decisions(box)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ agent: "mcp", kind: "tool", command: "Email the customers", outcome: "approved" }),
      expect.objectContaining({ agent: "mcp", kind: "tool", command: "ls", outcome: "denied" }),
    ]),
  );
});

test("no answer means no", async () => {
  const { call } = await setUp({ timeoutSeconds: 3 });
  expect(await call("request_approval", { action: "Wait" })).toEqual({
    approved: false,
    message: expect.stringContaining("expired"),
  });
});

test.each(["cancels the call", "goes away"])("the card is withdrawn when the client %s", async (how) => {
  const { telegram, client, call } = await setUp();
  const stop = new AbortController();
  const refused = expect(call("request_approval", { action: "Wait" }, { signal: stop.signal })).rejects.toThrow();
  const card = await telegram.card();
  if (how === "goes away") await client.close();
  else stop.abort();
  await refused;
  await telegram.shows(card, /cancelled/);
  expect(buttonsOf(card)).toEqual([]);
});

test("a client that asks for progress hears that the request still waits", async () => {
  const { telegram, call } = await setUp();
  const onprogress = async () => telegram.press(await telegram.card(), "Approve");
  expect(await call("request_approval", { action: "Wait" }, { onprogress })).toMatchObject({ approved: true });
});

test("the owner revokes an agent's rule from the chat", async () => {
  const { telegram, run, call } = await setUp();
  const name = "n".repeat(60);
  await call("hooks_register", { name, pattern: "ls *", action: "block" });
  expect((await run("ls").answer).decision).toBe("deny");
  expect(await telegram.tap(await telegram.ask("rules"), "Revoke 1")).toContain(name);
  expect((await run("ls").answer).decision).toBe("allow");
});
