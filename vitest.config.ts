import { defineConfig } from "vitest/config";

// Each of these needs something that `npm test` must not: a browser, Redis, a real agent, a registry, or minutes.
const separateSuites = ["browser", "clients", "redis", "package", "soak"];

const suite = (name: string, include: string, exclude: string[] = []) => ({
  test: { name, include: [include], exclude, testTimeout: 60_000, hookTimeout: 60_000 },
});

export default defineConfig({
  test: {
    // Most tests wait on processes and Telegram's pace rather than on the processor.
    maxWorkers: 4,
    projects: [
      suite(
        "main",
        "test/**/*.test.ts",
        separateSuites.map((name) => `test/${name}/**`),
      ),
      ...separateSuites.map((name) => suite(name, `test/${name}/**/*.test.ts`)),
    ],
  },
});
