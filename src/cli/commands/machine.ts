import { existsSync, rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { isCancel, password } from "@clack/prompts";
import { Command } from "commander";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readServiceVariables } from "../../base/config/service-settings.ts";
import { UserError } from "../../base/errors.ts";
import { type Machines, openMachines } from "../../service/machines.ts";
import { openStore } from "../../store/collection.ts";
import { serviceClient } from "../../wire/client.ts";
import { applyStops } from "../../wire/courier/stops.ts";
import { type Remote, refusePlainHttp, remoteSchema } from "../../wire/remote.ts";
import { homeOf, report, reportingCommand } from "../command.ts";

async function withMachines<Result>(work: (machines: Machines) => Promise<Result>): Promise<Result> {
  const home = homeOf(command);
  if (existsSync(home.remote)) throw new UserError("This machine has joined a service on another one. Run this there.");
  const store = openStore(home, readServiceVariables(home).TAPGATE_STORE);
  try {
    return await work(await openMachines(home, store));
  } finally {
    await store.close();
  }
}

/** Never an argument, which other users and the shell's history would see. */
async function readToken(): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  const typed = await password({ message: "The token from `tapgate machine add`" });
  if (isCancel(typed)) throw new UserError("Nothing changed.");
  return typed;
}

const add = reportingCommand("add")
  .description("on the service's machine: issue a token for another one")
  .argument("<name>", "what cards and stats will call it")
  .action(async (name: string) => {
    const token = await withMachines((machines) => machines.add(name));
    console.error(`On ${name}, run \`tapgate machine join URL\` and paste this token. It is shown only now.`);
    report(add, { name, token }, () => token);
  });

const list = reportingCommand("list")
  .description("list the machines that have a token")
  .action(async () => {
    report(list, await withMachines((machines) => machines.list()), (machines) => {
      const lines = machines.map(
        ({ name, addedAt }) => `${name}\tadded ${new Date(addedAt).toISOString().slice(0, 10)}`,
      );
      return lines.join("\n") || "No machines. Add one with `tapgate machine add NAME`.";
    });
  });

const remove = new Command("remove")
  .description("revoke a machine's token")
  .argument("<name>")
  .action(async (name: string) => {
    await withMachines((machines) => machines.remove(name));
    console.log(`Revoked the token of ${name}.`);
  });

const join = new Command("join")
  .description("on another machine: use the service at this address; the token comes from a prompt or stdin")
  .argument("<url>")
  .option("--private-network", "accept plain HTTP beyond loopback")
  .action(async (url: string, { privateNetwork }: { privateNetwork?: boolean }) => {
    await joinService(homeOf(join), { url, privateNetwork }, readToken);
    console.log(`Joined ${url}. Next, run \`tapgate install\`.`);
  });

const leave = new Command("leave").description("stop using the service that this machine joined").action(() => {
  const home = homeOf(leave);
  if (!existsSync(home.remote)) throw new UserError("This machine has joined no service.");
  rmSync(home.remote);
  const lifted = existsSync(home.stops) ? " The stops from the service that it left are lifted." : "";
  applyStops(home, { sessions: {} });
  console.log(`Left. Requests now go to a service on this machine.${lifted}`);
});

export const command: Command = new Command("machine").description("share one service among several machines");
for (const each of [add, list, remove, join, leave]) command.addCommand(each);

/** Points this machine's hook at another one's service, once that has accepted the token. */
async function joinService(home: Home, address: Omit<Remote, "token">, readToken: () => Promise<string>) {
  if (!remoteSchema.shape.url.safeParse(address.url).success) {
    throw new UserError(`"${address.url}" is not an address such as https://tapgate.example or http://127.0.0.1:7377.`);
  }
  refusePlainHttp(address);
  const token = (await readToken()).trim();
  if (!/^[\w-]+$/.test(token)) throw new UserError("That is not a token. `tapgate machine add NAME` prints one.");
  const remote = { ...address, token };
  await serviceClient(home, remote)
    .status()
    .catch((error: unknown) => {
      throw error instanceof UserError
        ? error
        : new UserError(`What answers at ${address.url} is not a tapgate service.`);
    });
  writePrivateFile(home.remote, `${JSON.stringify(remote, null, 2)}\n`);
}
