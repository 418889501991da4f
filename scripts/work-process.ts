// dist/hook/work.cjs. The courier starts it with the home and one order, and reads the result from its output.
import { locateHome } from "../src/base/config/home.ts";
import { messageOf } from "../src/base/errors.ts";
import { maskWithoutValues } from "../src/policy/secrets/mask.ts";
import type { DiffOrder, Reply, UndoOrder } from "../src/wire/courier/orders.ts";
import { carryOutWork } from "../src/wire/courier/work.ts";

function replyTo(order: UndoOrder | DiffOrder): Reply {
  try {
    return { state: "done", result: carryOutWork(locateHome(process.argv[2]), order) };
  } catch (error) {
    return { state: "failed", cause: maskWithoutValues(messageOf(error)) };
  }
}

console.log(JSON.stringify(replyTo(JSON.parse(process.argv[3] ?? ""))));
