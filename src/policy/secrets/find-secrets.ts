import { isHarmless } from "./looks.ts";
import { namedValues, type Secret } from "./named-values.ts";
import { pipedSecrets, secretArguments } from "./secret-arguments.ts";
import { secretCells } from "./table-cells.ts";
import { findTokens } from "./token-shapes.ts";

/** Every secret in a text that its name, its flag or its shape gives away. They may overlap. */
export function findSecrets(text: string): Secret[] {
  const found = [
    ...namedValues(text),
    ...secretArguments(text),
    ...pipedSecrets(text),
    ...secretCells(text),
    ...findTokens(text),
  ];
  return found.filter(({ start, end }) => !isHarmless(text.slice(start, end)));
}
