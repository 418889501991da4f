import { loadConfig } from "../../base/config/config.ts";
import { UserError } from "../../base/errors.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { findTranscripts } from "../replay/history.ts";
import { renderReplay } from "../replay/render.ts";
import { type Progress, replay } from "../replay/replay.ts";

const PROGRESS_INTERVAL_MS = 2000;

export const command = reportingCommand("replay")
  .description("show what each profile would have made of past commands")
  .argument(
    "[paths...]",
    "Claude Code transcripts, JSONL files of {command, cwd}, or folders of them (default: Claude Code's own)",
  )
  .action(async (paths: string[]) => {
    const home = homeOf(command);
    const files = findTranscripts(paths);
    if (files.length === 0)
      throw new UserError("Found no transcripts. Name a .jsonl file, or a folder that holds some.");

    let shownAt = Date.now();
    function onProgress({ commands, filesDone }: Progress) {
      if (Date.now() - shownAt < PROGRESS_INTERVAL_MS) return;
      shownAt = Date.now();
      console.error(`${commands} commands so far, in file ${filesDone + 1} of ${files.length}`);
    }
    report(command, await replay(files, { home, config: loadConfig(home), onProgress }), renderReplay);
  });
