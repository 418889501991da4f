import { writeFileSync } from "node:fs";
import { build } from "esbuild";

/** The JSON Schema for editors comes from the schema that validates `config.json`, so the two cannot differ. */
export async function buildSchema() {
  const contents = `
    import { toJSONSchema } from "zod/mini";
    import { configSchema, defaultConfig } from "./src/base/config/config.ts";
    const schema = toJSONSchema(configSchema(), { io: "input", target: "draft-7" });
    for (const [key, value] of Object.entries(defaultConfig())) schema.properties[key].default = value;
    export default schema;`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    write: false,
  });
  const { default: schema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const forEditors = { title: "tapgate's config.json", allowComments: true, allowTrailingCommas: true };
  writeFileSync("dist/config.schema.json", `${JSON.stringify({ ...schema, ...forEditors }, null, 2)}\n`);
}
