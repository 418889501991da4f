// The project's committed code is not read, so what is asked of it is judged by its names.
import { harmOfVerb } from "../alarming-words.ts";
import { secrecyOf } from "../secrets/names.ts";
import { brief, isListed, wordsOf } from "../wording.ts";
import { type Import, type Language, type Role, roleOf, rolesOf } from "./language.ts";
import { isHazard, type Reading } from "./read-code.ts";
import { is } from "./tokens.ts";

const CHANGES_DATA = "create insert update upsert save remove put patch";
/** Lists, sets and streams have these. */
const OF_BUILT_IN_TYPES = "delete push flush";

/** `own` are the imports of the project's modules. Ruby's bind no names, so there any constant may come from them. */
export function judgeUseOfProject({ code, members, doubts, variables }: Reading, own: Import[]): void {
  const names = own.flatMap((found) => found.names);
  const locals = new Set(names.map(([local]) => local));
  const imported = names.map(([, full]) => full.slice(full.lastIndexOf(".") + 1));
  for (const { member, root } of members) {
    const isConstant = /^[A-Z]/.test(root.text) && code?.language.bareCalls && !roleOf(root.text, code.language);
    const isProjects = root.kind === "name" && (locals.has(root.text) || isConstant);
    if (!isProjects && code?.bound.has(root.text)) continue;
    if (isProjects) imported.push(member.text);
    const isBuiltIn =
      is(member, OF_BUILT_IN_TYPES) && (is(member, "push") || (!isProjects && member.prev?.prev === root));
    const changesData = isProjects && isListed(wordsOf(member.text)[0] ?? "", CHANGES_DATA);
    const isCalled = is(member.next, "(") || code?.language.bareCalls;
    if (isCalled && !isBuiltIn && (changesData || isAlarming(member.text)))
      doubts.push(`calls ${brief(member.text)}, which may do harm`);
  }
  variables.push(...imported.filter((name) => /^[A-Z_\d]+$/.test(name) && secrecyOf(name) === "certain"));
}

/** One module may hand out another, as in `from pathlib import os` and `from app import requests`. */
export function roleOfImported(full: string, language: Language): Role | undefined {
  const name = full.slice(full.lastIndexOf(".") + 1);
  const asMember = name === full ? undefined : rolesOf(language).get(`.${name}`);
  if (isHazard(asMember)) return asMember;
  const role = roleOf(name, language);
  return roleOf(full, language) ?? (role === "network" || role === "database" ? role : undefined);
}

export function isAlarming(name: string): boolean {
  return wordsOf(name).some((word) => word === "migrate" || isListed(harmOfVerb(word) ?? "", "destroy publish send"));
}
