import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, destroys, installs, type Program, pries, program, publishes, reveals } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { isListed } from "../wording.ts";
import { bare, checks, reads, readsFiles, rewrites, works } from "./entry-kinds.ts";
import { passToScript } from "./project-scripts.ts";

/** Other build settings can name a compiler or a script. */
const PLAIN_SETTING =
  /^(CODE_SIGNING_(ALLOWED|REQUIRED)|CODE_SIGN_IDENTITY|ONLY_ACTIVE_ARCH|ENABLE_TESTABILITY)=(YES|NO|-|)$/;
/** An SDK that is given by its path brings its own tools. */
const SDK_NAME = /^[\w.]+$/;
const PLAIN_QUERY = /^kMDItem(FSName|Kind|CFBundleIdentifier) ?==? ?[\w.*'"-]+$/;
const XCODE_TOOLS = "xcodebuild swift swift-format clang otool lipo nm plutil simctl";

/** Swift, Xcode and the tools of macOS. */
export const apple = () => [
  program("swift", {
    ...swift(),
    compiles: true,
    allows: [
      "swift test --filter A",
      "swift package describe --type json",
      "swift build -c release",
      "swift test --sanitize=thread --skip-update",
    ],
    relaxes: ["swift run shop", "swift build --scratch-path /tmp/x"],
    asks: [
      "swift build -Xswiftc x",
      "swift build --disable-sandbox",
      "swift package update",
      "swift",
      "swift test --scratch-path ~/x",
    ],
  }),
  program("swiftlint", {
    ...swiftlint(),
    commands: { lint: swiftlint(), "version rules": reads() },
    allows: ["swiftlint", "swiftlint lint --strict Sources", "swiftlint lint --only-rule todo"],
    relaxes: ["swiftlint --fix"],
  }),
  program("swiftformat", {
    ...rewrites("--lint --dryrun", "--verbose --quiet --lenient --strict", "--swiftversion"),
    allows: ["swiftformat --lint ."],
    relaxes: ["swiftformat Sources"],
  }),
  program("swift-format", { ...swiftFormat(), allows: ["swift-format lint -r Sources"] }),
  program("xcodebuild", {
    ...checks(
      `-list -version -showsdks -showdestinations -showBuildSettings -showTestPlans -json -quiet -alltargets
      -skipPackageUpdates -disableAutomaticPackageResolution -hideShellScriptEnvironment -showBuildTimingSummary`,
      `-scheme -target -configuration -sdk -arch -destination -testPlan -jobs -only-testing -skip-testing
      -enableCodeCoverage -parallel-testing-enabled -destination-timeout -enableAddressSanitizer -enableThreadSanitizer
      -enableUndefinedBehaviorSanitizer -testLanguage`,
    ),
    wholeWords: true,
    switchesLike: [/^-(only|skip)-testing:[\w/()-]+$/],
    uses: "-project -workspace",
    writes: "-derivedDataPath -resultBundlePath",
    operands: "text",
    accepts: {
      "-sdk": SDK_NAME,
      // The manual shows these values as optional, so what follows may be another flag or a setting.
      "-enableCodeCoverage -enableAddressSanitizer -enableThreadSanitizer -enableUndefinedBehaviorSanitizer":
        /^(YES|NO)$/i,
      operands: ["build build-for-testing test test-without-building analyze clean", PLAIN_SETTING],
    },
    judge: refuseRealDevices,
    allows: [
      "xcodebuild -list",
      "xcodebuild -scheme A build -enableThreadSanitizer YES -showBuildTimingSummary",
      "xcodebuild test -scheme A -destination 'platform=iOS Simulator,name=iPhone 15' -only-testing:ATests/B",
      "xcodebuild -scheme A clean build CODE_SIGNING_ALLOWED=NO",
    ],
    asks: [
      "xcodebuild test -scheme A -destination 'platform=iOS,name=Phone'",
      "xcodebuild build CC=/tmp/x",
      "xcodebuild test -sdk iphoneos",
      "xcodebuild install",
      "xcodebuild test -enableCodeCoverage -allowProvisioningUpdates",
      "xcodebuild -sdk /tmp/a.sdk build",
      "xcodebuild -exportArchive",
      "xcodebuild build -allowProvisioningUpdates",
    ],
  }),
  program("xcbeautify xcpretty", {
    ...bare("-q -c -s --quiet --quieter --color --simple --is-ci"),
    allows: ["xcbeautify -q"],
  }),
  program("xcrun", {
    inOrder: true,
    strict: true,
    wholeWords: true,
    switches: "-f -find -show-sdk-path -show-sdk-version -show-sdk-platform-path",
    values: "-sdk",
    accepts: { "-sdk": SDK_NAME },
    judge(call, options) {
      const [tool] = options.operands;
      if (!tool || options.has("-f -find")) return;
      if (!isListed(tool.value, XCODE_TOOLS)) call.has(changes("runs one of Xcode's tools"), tool.value);
      call.run(options.operands);
    },
    launches: true,
    allows: ["xcrun --show-sdk-path", "xcrun --find clang", "xcrun simctl list devices available"],
    asks: ["xcrun simctl erase all", "xcrun altool --upload-app"],
    denies: ["xcrun rm -rf a"],
  }),
  program("simctl", {
    commands: {
      "list listapps get_app_container": reads("-j -v --json"),
      "boot shutdown launch terminate install openurl": changes("acts on a simulator"),
      "erase delete": destroys("wipes a simulator"),
    },
    allows: ["simctl list -j"],
  }),
  program("xcode-select", {
    ...bare("-p -v --print-path"),
    allows: ["xcode-select -p"],
    asks: ["xcode-select --install"],
  }),
  program("xcodegen", {
    ...works("writes the Xcode project", "-q --quiet"),
    commands: { generate: works("writes the Xcode project", "-q --quiet") },
    relaxes: ["xcodegen generate"],
  }),
  program("pod", {
    helps: true,
    commands: { outdated: checks("--no-repo-update"), "install update": installs(), trunk: publishes() },
    allows: ["pod outdated"],
    asks: ["pod install"],
  }),
  program("plutil", {
    ...readsFiles("-lint -p -s"),
    wholeWords: true,
    allows: ["plutil -lint Info.plist"],
    asks: ["plutil -replace a -string b Info.plist", "plutil -convert json Info.plist"],
  }),
  program("otool", { ...readsFiles("-L -l -D -h -f -t -v -V"), allows: ["otool -L build/App"] }),
  program("lipo", {
    ...readsFiles("-info -archs -detailed_info"),
    wholeWords: true,
    allows: ["lipo -archs a.dylib"],
    asks: ["lipo a -thin arm64 -output b"],
  }),
  program("codesign", {
    ...readsFiles("-d -v --display --verify --deep --strict", "--entitlements"),
    optional: "--verbose",
    // Any value but a dash names a file to write.
    accepts: { "--entitlements": "- :-" },
    allows: ["codesign -dv --verbose=4 A.app", "codesign --display --entitlements - A.app"],
    asks: ["codesign -f -s - A.app", "codesign -d --entitlements README.md A.app"],
  }),
  program("mdls", { ...reads("-raw", "-name"), wholeWords: true, operands: "list", allows: ["mdls a.png"] }),
  program("mdfind", {
    ...reads("-count -0", "-name -onlyin"),
    wholeWords: true,
    // A query searches inside files, so its answer tells what they hold.
    when: [{ in: "operands", isNot: PLAIN_QUERY, rating: pries("searches the text of all your files") }],
    allows: ["mdfind -name Podfile"],
    asks: ["mdfind password"],
  }),
  program("system_profiler", {
    ...reads("-json -xml", "-detailLevel"),
    wholeWords: true,
    judge(call, { operands }) {
      const isPlain = ({ value }: Word) =>
        /^SP(Hardware|Software|Displays|Memory|Storage|USB|Power|DeveloperTools)DataType$/.test(value);
      if (operands.length === 0 || !operands.every(isPlain)) call.raise("private-file", "can show profiles and logs");
    },
    allows: ["system_profiler SPHardwareDataType"],
    asks: ["system_profiler"],
  }),
  program("defaults", {
    commands: {
      "read export find": reveals("can show an application's saved logins"),
      "write import": changes("changes an application's settings"),
    },
    actsElsewhere: true,
    asks: ["defaults read", "defaults delete a"],
  }),
];

function swift(): Program {
  const builds = {
    ...checks(
      `-v -q --verbose --quiet --parallel --no-parallel --build-tests --skip-build --enable-code-coverage
      --show-bin-path -l --list-tests --show-codecov-path --skip-update --disable-automatic-resolution
      --force-resolved-versions`,
      "-c -j --configuration --jobs --filter --skip --target --product --arch --num-workers --sanitize",
    ),
    folder: "--package-path",
    buildsInto: "--scratch-path --build-path",
  };
  return {
    helps: true,
    commands: {
      "build test": builds,
      run: { ...builds, rating: "work", inOrder: true, judge: (call, { operands }) => passToScript(call, operands) },
      format: swiftFormat(),
      package: {
        commands: {
          "describe dump-package show-dependencies tools-version": checks("", "--type --format"),
          clean: works("removes the build output"),
          "resolve update": installs(),
        },
      },
    },
  };
}

function swiftlint(): Program {
  return {
    ...checks("--strict --quiet --lenient --no-cache --force-exclude --enable-all-rules", "--reporter --only-rule"),
    uses: "--config",
    edits: "--fix --autocorrect",
  };
}

function swiftFormat(): Program {
  return { ...checks("-r -p -s --recursive --parallel --strict"), edits: "-i --in-place" };
}

function refuseRealDevices(call: Call, options: Options): void {
  const runsTests = options.operands.some(({ value }) => value.startsWith("test"));
  const isDevice = ({ value }: { value: string }) => !/(^|,)platform=(\w+ Simulator|macOS)(,|$)/.test(value);
  const isDeviceSdk = ({ value }: Word) => !/simulator|^macosx/.test(value);
  const mayUseDevice = options.valuesOf("-destination").some(isDevice) || options.valuesOf("-sdk").some(isDeviceSdk);
  if (runsTests && mayUseDevice) call.has(installs("may install on a real device"));
}
