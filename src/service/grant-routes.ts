import { Hono } from "hono";
import { listedGrant } from "../wire/grants.ts";
import type { Grants } from "./grants/grants.ts";
import { describeTerms } from "./grants/terms.ts";

/** For `tapgate rules`, on the home's socket only. No route adds a grant: only an answer to a card does. */
export function grantRoutes(grants: Grants): Hono {
  return new Hono()
    .get("/", (c) =>
      c.json(grants.list().map((grant) => listedGrant.parse({ ...grant, allows: describeTerms(grant) }))),
    )
    .post("/:id/revoke", async (c) => {
      await grants.revoke(c.req.param("id"), "The command line");
      return c.json({});
    });
}
