import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../base/errors.ts";

interface Launch {
  words: string[];
  environment: Record<string, string>;
  /** For a system that keeps no journal. */
  errorLog: string;
}

/** A system's way of keeping a user's program running. Each step is a list of arguments for `program`. */
export interface ServiceManager {
  program: string;
  file: string;
  unit(launch: Launch): string;
  /** Fails where the unit is not loaded, which is no fault. */
  stop: string[];
  start: string[][];
  /** The exit codes of a start that came while the last run was still ending. */
  busyCodes: number[];
  probe: { args: string[]; running: RegExp };
  advice: string[];
}

export function serviceManager(platform: NodeJS.Platform = process.platform): ServiceManager {
  if (platform === "linux") return systemd();
  if (platform === "darwin") return launchd();
  throw new UserError("Only systemd and launchd are supported. Have your system run `tapgate serve` at login.");
}

function systemd(): ServiceManager {
  const name = "tapgate.service";
  // A JSON string is a valid quoted word here. `%` and, in arguments, `$` start substitutions unless doubled.
  const quoted = (word: string, index: number) => JSON.stringify(word).replace(index > 0 ? /[%$]/g : /%/g, "$&$&");
  const setting = ([name, value]: [string, string]) => `Environment=${quoted(`${name}=${value}`, 0)}\n`;
  return {
    program: "systemctl",
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user", name),
    unit: ({ words, environment }) => `[Unit]
Description=tapgate: approve a coding agent's commands from your phone
StartLimitIntervalSec=0

[Service]
ExecStart=${words.map(quoted).join(" ")}
${Object.entries(environment).map(setting).join("")}Restart=always
RestartSec=5
UMask=0077

[Install]
WantedBy=default.target
`,
    stop: ["--user", "disable", "--now", name],
    start: [
      ["--user", "daemon-reload"],
      ["--user", "enable", "--now", name],
    ],
    busyCodes: [],
    probe: { args: ["--user", "is-active", name], running: /^active$/m },
    advice: ["It runs while you are logged in. To keep it running from boot: loginctl enable-linger"],
  };
}

function launchd(): ServiceManager {
  const label = "local.tapgate";
  const uid = process.getuid?.();
  const exists = (target: string) => spawnSync("launchctl", ["print", target], { stdio: "ignore" }).status === 0;
  // Only a desktop login has a `gui` domain. A job that was installed without one stays where it is.
  const onDesktop = exists(`gui/${uid}`) && !exists(`user/${uid}/${label}`);
  const domain = `${onDesktop ? "gui" : "user"}/${uid}`;
  const file = join(homedir(), "Library/LaunchAgents", `${label}.plist`);
  const element = (word: string) => `<string>${word.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;
  const setting = ([name, value]: [string, string]) => `<key>${name}</key>${element(value)}`;
  return {
    program: "launchctl",
    file,
    unit: ({ words, environment, errorLog }) => `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${element(label)}
  <key>ProgramArguments</key>
  <array>
    ${words.map(element).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(environment).map(setting).join("")}</dict>
  <key>StandardErrorPath</key>${element(errorLog)}
  <key>Umask</key><integer>${0o077}</integer>
  <key>LimitLoadToSessionType</key>${element(onDesktop ? "Aqua" : "Background")}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
</dict>
</plist>
`,
    stop: ["bootout", `${domain}/${label}`],
    start: [["bootstrap", domain, file]],
    // bootout returns before the program has ended. Until then: "Input/output error" or "Operation already in progress".
    busyCodes: [5, 37],
    probe: { args: ["print", `${domain}/${label}`], running: /state = running/ },
    advice: onDesktop ? [] : ["With no desktop login, macOS may not start it after a reboot. Then run this again."],
  };
}
