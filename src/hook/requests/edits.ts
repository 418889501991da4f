import { resolve } from "node:path";
import * as z from "zod/mini";
import { readTextFile } from "../../base/config/text-file.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import { countsOf, hunksOf, maskedLines } from "../../undo/hunks.ts";
import type { FileChange } from "../../wire/request.ts";

const LARGEST_FILE = 1024 * 1024;
const COMPARE_MS = 2000;

const text = z.string();
const flag = z.optional(z.boolean());
const where = { file_path: z.optional(text), filePath: z.optional(text), path: z.optional(text) };
const replacement = { old_string: text, new_string: text, replace_all: flag };

/** The agents' spellings of an edit. They are strict, since a diff would not show what a further field does. */
const editInput = z.union([
  z.strictObject({ ...where, content: text }),
  z.strictObject({ ...where, file_text: text }),
  z.strictObject({ ...where, ...replacement, allow_multiple: flag, instruction: z.optional(text) }),
  z.strictObject({ ...where, edits: z.array(z.strictObject(replacement)) }),
  z.strictObject({ ...where, old_str: text, new_str: text, change_all: flag }),
  z.strictObject({ ...where, oldString: text, newString: text, replaceAll: flag }),
]);

/** What a file tool would make of the file as it is now, masked. Undefined where that cannot be told for certain. */
export function changeByEdit(path: string, input: unknown, cwd: string, mask: Mask): FileChange | undefined {
  const { data: edit } = editInput.safeParse(input);
  const file = resolve(cwd, path);
  const current = readTextFile(file);
  if (!edit || (current ?? "").length > LARGEST_FILE || current?.includes("\0")) return undefined;

  // Agents see and edit a CRLF file as if its lines ended in LF.
  const plain = (content: string) => (current?.includes("\r\n") ? content.replaceAll("\r\n", "\n") : content);
  const before = plain(current ?? "");
  const after = applied(edit, before);
  const diff = after === undefined ? undefined : diffOf(before, plain(after), mask);
  return diff && { path: file, created: current === undefined, ...diff };
}

function applied(edit: z.output<typeof editInput>, before: string): string | undefined {
  if ("content" in edit) return edit.content;
  if ("file_text" in edit) return edit.file_text;
  if ("old_str" in edit) return replaced(before, edit.old_str, edit.new_str, edit.change_all);
  if ("oldString" in edit) return replaced(before, edit.oldString, edit.newString, edit.replaceAll);
  if ("old_string" in edit) {
    return replaced(before, edit.old_string, edit.new_string, edit.replace_all || edit.allow_multiple);
  }
  return edit.edits.reduce<string | undefined>(
    (content, each) => (content === undefined ? undefined : applied(each, content)),
    before,
  );
}

function replaced(content: string, old: string, fresh: string, everywhere = false): string | undefined {
  if (old === "") return content === "" ? fresh : undefined;
  const between = content.split(old);
  return between.length === 2 || (everywhere && between.length > 2) ? between.join(fresh) : undefined;
}

function diffOf(before: string, after: string, mask: Mask) {
  const hunks = hunksOf(before, after, COMPARE_MS);
  return hunks && withCounts(maskedLines(hunks, before, after, mask));
}

export function withCounts(diffLines: string[]): Pick<FileChange, "diff" | "added" | "removed"> {
  return { diff: diffLines.join("\n"), ...countsOf(diffLines) };
}
