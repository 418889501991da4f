import type { Span } from "../shell/steps.ts";
import type { Verdict } from "../verdict.ts";
import { commandSecrets } from "./command-secrets.ts";
import { findSecrets } from "./find-secrets.ts";
import { findValues, secretValues, type Variable } from "./known-values.ts";
import { isHarmless, looksGenerated, looksLikePassword } from "./looks.ts";
import { secrecyOf } from "./names.ts";
import { merged, shifted, within } from "./spans.ts";
import { inertPart } from "./unread-code.ts";

export const MASK = "[masked]";

/** Masks a command, and whatever quotes a part of it, such as a reason. */
export type Hide = (text: string) => string;

/** Whose `.env` files count: those of the folders above the call, or of all the project. */
export type Reach = "near" | "project";

/** A tool runs what stands under these names. */
const COMMAND_ARGUMENT = /(?:command|cmd)s?$/i;
const CODE_ARGUMENT = /(?:script|code|query|sql)s?$/i;
/** Each is looked for in every text that may quote the command. */
const MAX_QUOTED_SECRETS = 200;

/** Replaces secrets with `[masked]`. Make one for each event, with `projectMask`, since it keeps the values it read. */
export class Mask {
  readonly #valuesIn: Partial<Record<Reach, (text: string) => string[]>> = {};

  constructor(
    private readonly readVariables: (reach: Reach) => Variable[],
    private readonly otherValuesIn: (text: string) => string[] = () => [],
  ) {}

  /** One that also hides the values that `valuesIn` finds in a text. */
  with(valuesIn: (text: string) => string[]): Mask {
    return new Mask(this.readVariables, (text) => [...this.otherValuesIn(text), ...valuesIn(text)]);
  }

  /** Every spelling of the secrets among its variables. */
  values(): string[] {
    return secretValues(this.readVariables("project"))();
  }

  /** For text that nothing will run. */
  readonly text: Hide = (text) => covered(text, this.#secretsIn(text));

  /** A file's lines, masked as a whole. A secret of several lines leaves a mask on each, so they keep their numbers. */
  lines(text: string): string[] {
    return covered(text, this.#secretsIn(text), (secret) => secret.replace(/[^\n]+/g, MASK)).split("\n");
  }

  /** An argument of a tool, whose name may be all that marks it as a secret. */
  argument(name: string, value: string): string {
    const secrecy = secrecyOf(name);
    if (secrecy === "certain" ? !isHarmless(value) : secrecy && looksGenerated(value)) return MASK;
    if (COMMAND_ARGUMENT.test(name)) return this.forCard(value)(value);
    if (!CODE_ARGUMENT.test(name)) return this.text(value);
    const named = findSecrets(value).map((secret) => inertPart(value, secret));
    return covered(value, [...named, ...findValues(value, this.#known(value).filter(looksLikePassword))]);
  }

  /** Leaves a secret that cannot be told from something that would run: nobody may approve what they cannot see. */
  forCard(command: string, verdict?: Pick<Verdict, "findings">): Hide {
    const context = { values: this.#known(command), findings: verdict?.findings ?? [], isRecord: false };
    const own = (text: string) =>
      findSecrets(text).flatMap((secret) => {
        // What the card shows of the command may be shown beside it.
        return command.includes(text.slice(secret.start, secret.end)) ? [] : inertPart(text, secret);
      });
    const generated = (text: string) =>
      this.#known(text).filter((value) => looksGenerated(value) && !command.includes(value));
    return hiding(command, commandSecrets(command, context), (text) => [
      ...own(text),
      ...findValues(text, generated(text)),
    ]);
  }

  /** For a command that nobody will be asked about, where a secret is hidden even if a shell could make code of it. */
  forRecord(command: string, verdict?: Pick<Verdict, "findings">): Hide {
    // Most allowed calls hold nothing like a password, and should not wait for a walk of the project.
    const reach = command.split(/[\s"'=:/]/).some(looksLikePassword) ? "project" : "near";
    const context = { values: this.#known(command, reach), findings: verdict?.findings ?? [], isRecord: true };
    return hiding(command, commandSecrets(command, context), (text) => this.#secretsIn(text, reach));
  }

  #secretsIn(text: string, reach?: Reach): Span[] {
    return [...findSecrets(text), ...findValues(text, this.#known(text, reach))];
  }

  #known(text: string, reach: Reach = "project"): string[] {
    this.#valuesIn[reach] ??= secretValues(this.readVariables(reach));
    return [...this.#valuesIn[reach](text), ...this.otherValuesIn(text)];
  }
}

/** For text that belongs to no project, such as the owner's words in the service. */
export const maskWithoutValues = new Mask(() => []).text;

/** A part of the command is masked as it is there. Any other text loses the command's secrets, and its own. */
function hiding(command: string, found: Span[], secretsIn: (text: string) => Span[]): Hide {
  const spans = merged(found);
  const secrets = [...new Set(spans.map(({ start, end }) => command.slice(start, end)))].slice(0, MAX_QUOTED_SECRETS);
  return (text) => {
    const start = command.indexOf(text);
    if (start >= 0) return covered(text, shifted(within(spans, { start, end: start + text.length }), -start));
    const quoted = findValues(
      text,
      secrets.filter((secret) => secret.length > 3),
    );
    return covered(text, [...quoted, ...cutShort(text, secrets), ...secretsIn(text)]);
  };
}

/** A reason cuts what it quotes, perhaps in the middle of a secret. */
function cutShort(text: string, secrets: string[]): Span[] {
  return [...text.matchAll(/…/g)].slice(0, MAX_QUOTED_SECRETS).flatMap(({ index: end }) => {
    for (let start = Math.max(0, end - 80); start < end - 3; start++) {
      const quoted = text.slice(start, end);
      if (secrets.some((secret) => secret.startsWith(quoted))) return { start, end };
    }
    return [];
  });
}

function covered(text: string, found: Span[], cover = (_secret: string) => MASK): string {
  const spans = merged(found);
  const pieces = spans.map(
    ({ start, end }, at) => text.slice(spans[at - 1]?.end, start) + cover(text.slice(start, end)),
  );
  return pieces.join("") + text.slice(spans.at(-1)?.end);
}
