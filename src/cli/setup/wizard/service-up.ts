import type { Home } from "../../../base/config/home.ts";
import { serviceClient } from "../../../wire/client.ts";

export function isServiceUp(home: Home): Promise<boolean> {
  return serviceClient(home)
    .status()
    .then(
      () => true,
      () => false,
    );
}
