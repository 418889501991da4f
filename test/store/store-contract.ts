import { expect, onTestFinished, test } from "vitest";
import * as z from "zod/mini";
import { openStore, readAll } from "../../src/store/collection.ts";
import { sandbox } from "../support/fixtures.ts";

/** What the service relies on, whichever adapter is beneath. */
export function testStore(freshRedisUrl?: () => Promise<string>) {
  async function opener() {
    const { home } = sandbox();
    const url = await freshRedisUrl?.();
    return (name: string, schema = z.number()) => {
      const store = openStore(home, url);
      onTestFinished(() => store.close());
      return store.collection(name, schema);
    };
  }
  const all = async (collection) => Object.fromEntries(await readAll(collection));

  test("what one connection stores, another finds, until it is deleted", async () => {
    const open = await opener();
    const [writer, reader] = [await open("things"), await open("things")];
    await writer.set("a:b/c", 1);
    expect([await reader.get("a:b/c"), await all(reader)]).toEqual([1, { "a:b/c": 1 }]);
    await writer.delete("a:b/c");
    expect([await reader.get("a:b/c"), await all(reader)]).toEqual([undefined, {}]);
  });

  test("collections keep apart, even where one's name begins the other's", async () => {
    const open = await opener();
    const [short, long] = [await open("open"), await open("open-requests")];
    await short.set("key", 1);
    await long.set("key", 2);
    expect([await all(short), await all(long)]).toEqual([{ key: 1 }, { key: 2 }]);
  });

  test("iteration finds every record", async () => {
    const collection = await (await opener())("many");
    const records = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`key-${index}`, index]));
    for (const [key, value] of Object.entries(records)) await collection.set(key, value);
    expect(await all(collection)).toEqual(records);
  });

  test("a record of the wrong shape is an error rather than a value", async () => {
    const open = await opener();
    await (await open("things", z.string())).set("key", "text");
    await expect((await open("things")).get("key")).rejects.toThrow(/things\/key cannot be read/);
  });
}
