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

/** Letters mixed with digits or signs, as in `hunter2`, but not as in `node-20` or `v1.2`. */
export function looksLikePassword(value: string): boolean {
  const isMixed = /[a-z]{2}\d|\d[a-z]{2}|\w[!#$%&*^@]/i.test(value);
  return looksGenerated(value) || (isMixed && value.length >= 6 && !/[\s()[\]]/.test(value));
}

/** Where something is. A key in base64 may start with a slash too. */
export function isLocation(value: string): boolean {
  return (
    /^(?:[\w+]{1,20}:\/\/|(?:~|\.\.?)?\/)/.test(value) && !(/^[A-Za-z\d+/=]{20,}$/.test(value) && looksGenerated(value))
  );
}

/** A switch, a small number, a place or a reference, which is no secret whatever its name. */
export function isHarmless(value: string): boolean {
  const isSetting = /^(?:|[-*?=.]+|--?[a-z][a-z-]*|true|false|null|nil|none|undefined|yes|no|on|off|\d{1,3})$/i.test(
    value,
  );
  return isSetting || value === "[masked]" || isLocation(value) || isReference(value);
}
