import type { RuleId } from "../engine/concerns.ts";
import { type Examined, raises } from "../engine/examined.ts";
import { isListed } from "../wording.ts";
import { capabilityToReach } from "./addresses.ts";
import { type Context, effectOf, type Matcher } from "./capability.ts";

const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|php|go|rs|java|kts?|gradle|scala|swift|cs|c|cc|cpp|h|exs?|dart|zig|sh)$/;

/** Calling this machine and writing to `-` raise these. So does saving a file, which needs a capability of its own. */
const WITHOUT_SAVING: RuleId[] = ["project-work", "changes-state"];

export const requestingTheWeb: Matcher = (invocation, context) => {
  const request = effectOf(invocation, "fetch");
  if (!request?.plain || request.urls.length === 0) return undefined;
  // Code that was not read through may run what was just fetched.
  if (context.neighbours.some((part) => raises(part, "opaque", "runs-code", "unread-code"))) return undefined;
  const reached = request.urls.map(capabilityToReach);
  if (!reached.every((each) => each !== undefined)) return undefined;
  if (!request.onlyReads && (request.followsRedirects || !reached.every(({ isLocal }) => isLocal))) return undefined;
  if (!reached.every(({ isLocal }) => isLocal) && savesCodeForLater(invocation.part, context)) return undefined;

  const lifts: RuleId[] = ["network", "send-data", ...(request.saves ? [] : WITHOUT_SAVING)];
  return { capabilities: reached.map(({ id, label }) => ({ id, label })), lifts };
};

/** Tests and builds take up source files that nothing names, so any later work may run the one that was fetched. */
function savesCodeForLater(part: Examined, { before, neighbours }: Context): boolean {
  const isWork = ({ call, concerns }: Examined) =>
    call !== undefined && concerns.length > 0 && !isListed(call.spellings[0][0] ?? "", "curl wget");
  const written = [part, ...neighbours].flatMap(({ writes = [] }) => writes);
  return (
    written.some((path) => SOURCE_FILE.test(path)) &&
    neighbours.some((other) => isWork(other) && !before.includes(other))
  );
}
