import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { agentWithPhone } from "./agent.ts";
import { programs } from "./clients.ts";

async function projectWithSecrets() {
  const agent = await agentWithPhone("claude");
  const [file, other] = [".env", ".env.local"].map((name) => join(agent.box.project, name));
  agent.box.write(file, "MOTTO=first-marker\n");
  agent.box.write(other, "MOTTO=second-marker\n");
  const read = (file_path: string) => ({ name: "Read", input: { file_path } });
  return { ...agent, file, other, read };
}

describe.runIf("claude" in programs)("A secret file", () => {
  test("is neither read nor replaced once the owner denies it", async () => {
    const { telegram, run, read, create, file, expectOutcomes } = await projectWithSecrets();
    const session = run([read(file), create(join(file, "../.env.production"), "A=third-marker\n")]);
    await telegram.tap(await telegram.card(".env holds secrets"), "Deny");
    await telegram.tap(await telegram.card(".env.production holds secrets"), "Deny");
    expect(await session).not.toContain("first-marker");
    await expectOutcomes("denied", "denied");
    expect(() => readFileSync(join(file, "../.env.production"))).toThrow("ENOENT");
  });

  test("is not printed by a search, while a search that finds nothing in it runs", async () => {
    const { telegram, run, box, expectOutcomes, cautiousArgs } = await projectWithSecrets();
    box.write(join(box.project, "notes.txt"), "SLOGAN=plain-marker\n");
    const grep = (pattern: string) => ({ name: "Grep", input: { pattern, output_mode: "content" } });
    const session = run([grep("SLOGAN"), grep("MOTTO")], [...cautiousArgs, "--allowedTools=Grep"]);
    await telegram.tap(await telegram.card(".env holds secrets"), "Deny");
    const heard = await session;
    expect([heard.includes("plain-marker"), heard.includes("first-marker")]).toEqual([true, false]);
    await expectOutcomes("denied");
  });

  test("is granted by one tap for reading and one for changing, and no other file with it", async () => {
    const { telegram, run, read, create, file, other, expectOutcomes, cautiousArgs } = await projectWithSecrets();
    const calls = [
      read(file),
      read(file),
      create(file, "MOTTO=third-marker\n"),
      create(file, "MOTTO=last\n"),
      read(other),
    ];
    const session = run(calls, cautiousArgs);
    const reading = await telegram.card("reading .env with file tools");
    await telegram.tap(reading, "Always");
    const changing = await telegram.card("reading and changing .env with file tools");
    expect(changing.text).not.toContain("marker");
    await telegram.tap(changing, "This session");
    await telegram.tap(await telegram.card(".env.local holds secrets"), "Deny");

    const heard = await session;
    expect([heard.includes("first-marker"), heard.includes("second-marker")]).toEqual([true, false]);
    expect(readFileSync(file, "utf8")).toBe("MOTTO=last\n");
    await expectOutcomes("approved", "allowed", "approved", "allowed", "denied");
  });
});
