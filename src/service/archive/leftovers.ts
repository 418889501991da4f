import type { Home } from "../../base/config/home.ts";
import { removeOlder } from "../../base/old-files.ts";
import { DAY_MS } from "../../store/record/periods.ts";

/** An export that was killed leaves working files as large as the log. */
export function removeExportDrafts(home: Home, now: number): void {
  removeOlder(home.exports, /^\.draft-/, now - DAY_MS);
}

/** A restore that was killed leaves working files too. The caller holds the home's lock, so none is running. */
export function removeRestoreDrafts(home: Home): void {
  removeOlder(home.dir, /^\.restoring-/, Infinity);
}
