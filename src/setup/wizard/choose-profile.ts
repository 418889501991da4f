import { select } from "@clack/prompts";
import { loadConfig, PROFILES, type Profile } from "../../config/config.ts";
import { type Home, writePrivateFile } from "../../config/home.ts";
import { readTextFile } from "../../config/json-file.ts";
import { withValue } from "../json-edit.ts";
import { answered } from "./answered.ts";

const HINTS: Record<Profile, string> = {
  readonly: "only commands that read",
  standard: "also the project's tests, builds and linters",
  relaxed: "also ordinary edits and commits inside the project",
};

export async function chooseProfile(home: Home): Promise<void> {
  const { profile: present } = loadConfig(home);
  const options = PROFILES.map((value) => ({ value, label: value, hint: HINTS[value] }));
  const profile = await answered(
    select({ message: "What may run without asking you?", options, initialValue: present }),
  );
  writePrivateFile(home.config, withValue(readTextFile(home.config) ?? "{}\n", ["profile"], profile));
}
