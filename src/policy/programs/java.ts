import type { Call } from "../engine/call.ts";
import {
  changes,
  connects,
  installs,
  type Program,
  program,
  publishes,
  type Rating,
  reveals,
  runs,
  runsInput,
} from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { GRADLE, runBuildCode, runMavenExecutions, SBT } from "../tasks/build-code.ts";
import { isListed } from "../wording.ts";
import { bare, checks, reads, readsFiles, rewrites } from "./entry-kinds.ts";
import { ratingOfName, runTask } from "./task-names.ts";

/** Properties that pick tests or switch a step off. Others can name a program, a plugin or a server. */
const PLAIN_PROPERTIES = [
  /^-[DP]([\w-]+\.)*(skip\w*|test|includes?|excludes?|groups|excludedGroups)(=[\w.,:#*+!-]*)?$/,
  /^-[DP]([\w-]+\.)*(failIfNo\w+|ignore|verbose|quiet|forceStdout|trimStackTrace|useFile|ci)(=true|=false)?$/,
  /^-[DP]([\w-]+\.)*(profiles?|active|env)=(test|testing|ci|local|unit|integration)$/,
  /^-D(scope|expression)=project\.\w+$|^-Dscope=\w+$/,
];
const GRADLE_REPORTS = `clean cleanTest tasks help projects dependencies dependencyInsight buildEnvironment
  dependencyUpdates outgoingVariants javaToolchains classes testClasses jar bootJar war shadowJar javadoc dokkaHtml
  detekt ktlint checkstyleMain checkstyleTest pmdMain pmdTest spotbugsMain spotbugsTest koverHtmlReport koverXmlReport`;
/** Gradle takes the start of each word for a task's name, so `conAndroidTest` is `connectedAndroidTest`. */
const GRADLE_VERBS = "install uninstall connected publish deploy upload push release";
const MAVEN_CHECKS = `clean validate compile test-compile test package verify generate-sources process-resources
  dependency:tree dependency:list dependency:analyze help:effective-pom help:active-profiles help:evaluate
  versions:display-dependency-updates versions:display-plugin-updates surefire:test compiler:compile
  failsafe:integration-test failsafe:verify checkstyle:check checkstyle:checkstyle spotless:check spotbugs:check
  pmd:check jacoco:report jacoco:check enforcer:enforce javadoc:javadoc ktlint:check fmt:check prettier:check
  formatter:validate spring-javaformat:validate`;
const MAVEN_WORK = `spotless:apply fmt:format ktlint:format prettier:write formatter:format spring-javaformat:apply
  spring-boot:run quarkus:dev`;

/** Java, Kotlin, Scala, Clojure and Android. */
export const java = () => [
  program("java_home", {
    ...reads("-V --verbose -F --failfast", "-v --version"),
    allows: [
      "export JAVA_HOME=$(/usr/libexec/java_home -v 17) && mvn -q test",
      "JAVA_HOME=/usr/lib/jvm/java-21-openjdk-amd64 ./gradlew test",
      "JAVA_HOME='/Applications/Android Studio.app/Contents/jbr/Contents/Home' ./gradlew lint",
    ],
    asks: [
      "/usr/libexec/java_home --exec java -jar /tmp/a.jar",
      "JAVA_HOME=/tmp/jdk mvn test",
      "JAVA_HOME=/usr/lib/jvm/../../../tmp/jdk mvn test",
      "JAVA_HOME=$(npm root) mvn test",
    ],
  }),
  program("gradle gradlew", {
    ...checks(
      `-q -i -s -S -w -m -v --quiet --info --warn --stacktrace --full-stacktrace --offline --daemon --no-daemon --continue
      --parallel --no-parallel --rerun --rerun-tasks --dry-run --build-cache --no-build-cache --configuration-cache
      --no-configuration-cache --no-watch-fs --fail-fast --all --status
      -V --show-version --profile --configure-on-demand --no-configure-on-demand --no-problems-report --task-graph`,
      `-x --exclude-task --tests --console --warning-mode --max-workers --priority --configuration --dependency --group
      --task`,
    ),
    switchesLike: PLAIN_PROPERTIES,
    folder: "-p --project-dir",
    operands: "text",
    unless: { "--stop": "work", "--scan": publishes("uploads a report of the build") },
    judge(call, { operands }) {
      for (const task of operands) runGradleTask(call, task);
      runBuildCode(
        call,
        GRADLE,
        operands.map(({ value }) => value),
      );
    },
    allows: [
      "./gradlew clean :app:testDebugUnitTest --tests 'a.B' --console plain",
      "./gradlew :db:dependencies --configuration runtimeClasspath",
      "./gradlew :app:bundleDebug bundleRelease",
      "./gradlew assembleRelease -Pprofile=ci",
      "./gradlew cleanTest test --profile",
    ],
    relaxes: ["./gradlew spotlessApply", "./gradlew bootRun"],
    asks: [
      "gradle publish",
      "gradle publishReleaseBundle",
      "gradle :app:installDebug",
      "gradle connectedCheck",
      "gradle conAndroidTest",
      "gradle :app:iDebugAndroidTest",
      "gradle bootBuildImage",
      "gradle -I /tmp/a.gradle test",
      "gradle build --scan",
      "gradle test -Dorg.gradle.java.home=/tmp/x",
      "gradle test -Dspring.profiles.active=prod",
    ],
  }),
  program("mvn mvnw mvnd", {
    ...checks(
      `-q -B -o -e -U -N -V -v -am -amd -ntp -fae -ff -fn -quiet -batch-mode -offline -errors -also-make -version
      -no-transfer-progress -fail-at-end -fail-fast -fail-never -also-make-dependents -non-recursive -show-version
      -update-snapshots -nsu -no-snapshot-updates -C -strict-checksums`,
      "-pl -rf -T -P -projects -resume-from -threads -color",
    ),
    wholeWords: true,
    switchesLike: [
      ...PLAIN_PROPERTIES,
      /^-T[\d.]+C?$/,
      /^-P[\w,!-]+$/,
      /^-Dspring-boot\.run\.profiles=(dev|development)$/,
    ],
    uses: "-f -file",
    unless: { "-X -debug": reveals("can print every variable") },
    operands: "text",
    judge(call, options) {
      for (const goal of options.operands) call.has(effectOfGoal(goal.value), goal.value);
      runMavenExecutions(call);
      const evaluates = options.operands.some(({ value }) => value === "help:evaluate");
      if (evaluates && !options.flags.some(({ name }) => name.startsWith("-Dexpression=")))
        call.has(reveals("can show the logins in your settings"), "help:evaluate");
      // A profile can bind any plugin to a harmless phase.
      for (const { name, value } of options.flags) {
        const named = /^-P[^=]*$/.test(name) ? ratingOfName(value?.value ?? name.slice(2)) : undefined;
        if (typeof named === "object") call.has(named, value ? `-P ${value.value}` : name);
      }
    },
    allows: [
      "./mvnw -q clean test -Dtest=ATest -pl core",
      "mvn -f a/pom.xml -Pintegration verify",
      "mvn prettier:check formatter:validate",
      "mvn --show-version --fail-fast --color never test",
    ],
    relaxes: [
      "mvn spotless:apply",
      "mvn -q spring-javaformat:apply",
      "mvn spring-boot:run -Dspring-boot.run.profiles=development",
    ],
    asks: [
      "mvn deploy",
      "mvn exec:exec",
      "mvn spring-boot:run -Dspring-boot.run.profiles=prod",
      "mvn -X test",
      "mvn help:evaluate",
      "mvn test -Djvm=/tmp/x",
      "mvn -Prelease verify",
      "mvn -s /tmp/a.xml test",
    ],
  }),
  program("sbt sbtn mill", {
    ...checks("-batch -no-colors -client -error -warn"),
    wholeWords: true,
    operands: "text",
    judge(call, { operands }) {
      for (const word of operands) {
        // Each argument is a line for sbt's own shell.
        const task = word.value.replace(/^([\w/]*test(Only|Quick)) [\w.* ]+$/, "$1").replace(/^(\w+\/)+/, "");
        if (/console|repl/i.test(task)) call.has(runsInput);
        else if (!isListed(task, "clean projects dependencyTree evicted package doc")) runNamedTask(call, word, task);
      }
      if (operands.length === 0) call.has(runsInput);
      // sbt's own tasks run one another.
      runBuildCode(call, SBT, ["compile", ...operands.flatMap(({ value }) => value.split(/\W/))]);
    },
    allows: ["sbt clean core/test 'testOnly a.*Spec'"],
    asks: ["sbt 'eval test'", "sbt 'testOnly a; publish'", "sbt publishLocal", "sbt", "sbt test:console"],
  }),
  program("lein", {
    commands: { "test check compile uberjar jar": checks(), "deps install": installs(), "deploy release": publishes() },
    // A comma starts another task, and Clojure's reader, which is given the words, runs what follows `#=`.
    refuses: { operands: /[,#]/ },
    allows: ["lein test shop.cart-test"],
    asks: ["lein deploy", "lein check , deploy", "lein test '#=(println 1)'"],
  }),
  program("java kotlin scala", {
    inert: true,
    operands: "mention",
    judge(call) {
      const [first, ...rest] = call.args;
      if (rest.length > 0 || first?.value !== "-version") call.has(runs("runs a program that tapgate cannot read"));
    },
    allows: ["java -version"],
    asks: ["java -jar a.jar"],
  }),
  program("javac kotlinc", {
    ...checks(
      "-g -version -verbose -deprecation -nowarn -Werror -parameters -enable-preview",
      "-release -source -target -encoding",
    ),
    wholeWords: true,
    switchesLike: [/^-Xlint(:[\w,-]+)?$/, /^-(g:[a-z,]+|proc:none)$/],
    uses: "-cp -classpath -class-path -sourcepath -source-path",
    buildsInto: "-d",
    argumentFiles: true,
    judge(call, options) {
      if (options.operands.length === 0 && !options.has("-version"))
        call.raise("opaque", "may run whatever arrives on its input");
    },
    compiles: true,
    allows: ["javac -Xlint:all -cp lib/a.jar -d build src/A.java", "javac --enable-preview -proc:none A.java"],
    asks: [
      "javac -J-javaagent:a.jar A.java",
      "javac @flags",
      "javac -encoding @flags A.java",
      "cat a | kotlinc",
      "javac -d /etc A.java",
    ],
  }),
  program("javap", {
    ...readsFiles("-p -c -v -s -l -public -protected -package -private -constants -verbose -sysinfo"),
    wholeWords: true,
    reads: "-cp -classpath -class-path",
    // A class may be named by its address.
    when: [{ in: "operands", is: /^\w+:/, rating: connects(), quoted: true }],
    allows: ["javap -p -cp target/classes a.B", "javap -protected --class-path out a.B"],
    asks: ["javap -J-javaagent:a.jar a.B", "javap https://a.example/B.class"],
  }),
  program("jar", {
    inert: true,
    operands: "read",
    judge(call) {
      const [mode, ...rest] = call.args;
      const lists = /^-?(tv?f|tfv)$/.test(mode?.value ?? "") && rest.every(({ value }) => /^[\w./]/.test(value));
      if (!lists) call.has(changes("packs or unpacks files"));
    },
    allows: ["jar tf target/a.jar"],
    asks: ["jar xf a.jar", "jar tf a.jar -J-javaagent:a.jar"],
  }),
  program("jps", { ...bare("-l -q"), allows: ["jps -l"], asks: ["jps a.example"] }),
  program("ktlint detekt", {
    ...checks("--relative --build-upon-default-config --parallel"),
    uses: "-i --input -c --config",
    edits: "-F --format --auto-correct",
    argumentFiles: true,
    refuses: { operands: /^(install|generate|apply)[A-Z]/ },
    allows: ["ktlint src"],
    relaxes: ["ktlint -F src"],
    asks: ["ktlint installGitPreCommitHook", "ktlint -R a.jar", "detekt @flags"],
  }),
  program("google-java-format", {
    ...checks("-n -a --dry-run --aosp --set-exit-if-changed"),
    edits: "-i -r --replace",
    argumentFiles: true,
    allows: ["google-java-format --aosp A.java"],
    relaxes: ["google-java-format -i A.java"],
    asks: ["google-java-format -n @flags"],
  }),
  program("scalafmt", { ...rewrites("--test --check"), allows: ["scalafmt --test"], relaxes: ["scalafmt src"] }),
  program("adb", {
    ...adb(),
    actsElsewhere: true,
    allows: ["adb devices -l", "adb -s emulator-5554 logcat -d -t 50", "adb shell getprop ro.build.version.sdk"],
    asks: ["adb install a.apk", "adb logcat -c", "adb shell pm clear a", "adb shell getprop 'a; reboot'"],
  }),
  program("emulator", {
    ...bare("-list-avds -version"),
    wholeWords: true,
    allows: ["emulator -list-avds"],
    asks: ["emulator -avd a -wipe-data"],
  }),
  program("avdmanager", { commands: { list: reads("-c") }, allows: ["avdmanager list avd"] }),
];

function runGradleTask(call: Call, word: Word): void {
  // What stands before the last colon names a module. In `assembleRelease`, "release" names a variant.
  const task = word.value
    .replace(/^[\w:-]*:/, "")
    .replace(/^((?:compile|assemble|bundle|test|lint|detekt|ktlint)\w*?)Release/, "$1");
  const start = /^[a-z]+/.exec(task)?.[0];
  if (start && GRADLE_VERBS.split(" ").some((verb) => verb !== start && verb.startsWith(start))) call.unclear(word);
  else if (/^(spotless\w*Apply|run|bootRun)$/.test(task)) call.has("work", task);
  else if (task === "jib") call.has(publishes("pushes a container image"), task);
  else if (/^jib|Image$/.test(task)) call.has(changes("builds a container image, and may push it"), task);
  else if (!isListed(task, GRADLE_REPORTS) && !/^(detekt|bundle)(Main|Test|Debug)?$/.test(task))
    runNamedTask(call, word, task);
}

function runNamedTask(call: Call, word: Word, value: string): void {
  runTask(call, { ...word, value }, changes("is a task that tapgate does not know"));
}

function effectOfGoal(goal: string): Rating {
  if (isListed(goal, MAVEN_CHECKS)) return "check";
  if (isListed(goal, MAVEN_WORK)) return "work";
  if (goal === "install") return installs("puts the build in your Maven repository");
  if (/deploy|release|^jib:build$/.test(goal)) return publishes();
  const named = ratingOfName(goal);
  return typeof named === "object" && named.rule !== "changes-state" ? named : runs("runs a plugin");
}

function adb(): Program {
  const looks = /^(getprop( [\w.]+)?|pm list packages( -3)?( [\w.]+)?|wm (size|density)|pidof [\w.]+)$/;
  return {
    strict: true,
    switches: "-d -e",
    values: "-s",
    commands: {
      "devices version get-state get-serialno": bare("-l"),
      logcat: { ...reads("-d -s", "-t -T -v -b -e -m --pid"), unless: { "-c --clear": changes("clears the log") } },
      shell: {
        inert: true,
        operands: "mention",
        judge(call) {
          const value = call.args.map((word) => word.value).join(" ");
          if (value === "") call.has(runs("opens a shell on the device"));
          else if (!looks.test(value)) call.runRemotely("On the device", { value });
        },
      },
      "install uninstall": installs("changes the apps on a device"),
      "push pull": changes("copies files to or from a device"),
    },
  };
}
