import { changes, program, publishes, sends } from "../engine/program.ts";
import { checks } from "./entry-kinds.ts";

/** Tools that publish or upload with no verb to say so, and that often end a build or a test script. */
export const releasing = () => [
  program("gh-pages surge semantic-release release-it np standard-version bumpp chromatic eas", {
    effect: publishes("publishes the project or a release of it"),
    asks: ["gh-pages -d dist"],
  }),
  program("electron-builder", {
    effect: changes("packs the application"),
    unless: { "-p --publish": publishes("can publish a release") },
    asks: ["electron-builder -p always"],
  }),
  program("goreleaser", {
    effect: publishes("publishes a release"),
    commands: {
      "check build": {
        ...checks(
          "--clean --snapshot --auto-snapshot --single-target --verbose",
          "--id --skip --timeout -p --parallelism",
        ),
        uses: "-f --config",
        writes: "-o --output",
      },
      release: publishes("publishes a release"),
    },
    allows: ["goreleaser check", "goreleaser build --snapshot --clean"],
    relaxes: ["goreleaser build --single-target -o main.go"],
    asks: ["goreleaser", "goreleaser release --clean"],
  }),
  program("codecov coveralls goveralls", { effect: sends("uploads the coverage report"), asks: ["codecov"] }),
];
