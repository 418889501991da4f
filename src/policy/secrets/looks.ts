// What a value looks like, whatever it is called.

const STANDS_IN =
  /example|sample|dummy|fake|placeholder|change.?me|redacted|masked|your[_ -]|x{4}|\*{3}|\.{3}|…|^<.*>$/i;
const REFERENCE = /^(?:\$\w+|\$[{(].*[})]|\{\{.*\}\}|\{\w[\w.:]*\}|%\w+%|%s)$/s;

/** It names a variable or a template's slot, where the secret is filled in later. */
export function isReference(value: string): boolean {
  return REFERENCE.test(value);
}

export function isPlaceholder(value: string): boolean {
  return isReference(value) || STANDS_IN.test(value);
}

/** Words and names change seldom between letters, capitals and digits. What a generator makes does so all the time. */
export function looksGenerated(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const meanLength = runs.join("").length / runs.length;
  const changes = value.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])/g)?.length ?? 0;
  return changes >= 3 && changes >= value.length / 8 && meanLength < (/\d/.test(value) ? 3.6 : 2.8);
}
