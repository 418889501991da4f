import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { serviceClient } from "../../wire/client.ts";
import { type Remote, refusePlainHttp, remoteSchema } from "../../wire/remote.ts";

/** Points this machine's hook at another one's service, once that has accepted the token. */
export async function joinService(home: Home, address: Omit<Remote, "token">, readToken: () => Promise<string>) {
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
