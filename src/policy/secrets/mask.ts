import type { Verdict } from "../verdict.ts";
import { mask, maskLines, maskRecord } from "./old-mask.ts";

export const MASK = "[masked]";

/** Masks a command, and whatever quotes a part of it, such as a reason. */
export type Hide = (text: string) => string;

/** Replaces secrets with `[masked]`. Make one for each event, with `projectMask`, since it keeps the values it read. */
export class Mask {
  constructor(readonly readValues: () => string[]) {}

  text: Hide = (text) => maskRecord(text);

  lines(text: string): string[] {
    return maskLines(text);
  }

  argument(name: string, text: string): string {
    const quote = /['\n]/.test(text) ? "" : "'";
    const lead = `${maskRecord(name)}=${quote}`;
    const assignment = mask(lead + mask(text) + quote);
    const isIntact = assignment.startsWith(lead) && assignment.endsWith(quote);
    return isIntact ? assignment.slice(lead.length, assignment.length - quote.length) : assignment;
  }

  forCard(_command: string, verdict?: Pick<Verdict, "findings">): Hide {
    return (text) => mask(text, verdict);
  }

  forRecord(_command: string, _verdict?: Pick<Verdict, "findings">): Hide {
    return maskRecord;
  }
}

/** For text that belongs to no project, such as the owner's words in the service. */
export const maskWithoutValues = new Mask(() => []).text;
