import { Command } from "commander";
import { homeOf, report, reportingCommand } from "../command.ts";
import { installServiceUnit, serviceUnitStatus, uninstallServiceUnit } from "../setup/service-unit.ts";

const install = new Command("install").description("start the service now and at every login").action(() => {
  const { file, notes } = installServiceUnit(homeOf(install));
  console.log([`Installed and started ${file}.`, ...notes].join("\n"));
});

const uninstall = new Command("uninstall").description("stop the service and remove its unit").action(() => {
  console.log(uninstallServiceUnit() ? "Stopped the service and removed its unit." : "No service unit is installed.");
});

const status = reportingCommand("status")
  .description("say whether the unit is installed and running")
  .action(() => {
    const unit = serviceUnitStatus();
    report(status, unit, ({ file, installed, running }) => {
      if (!installed) return "No service unit is installed. Run `tapgate service install`.";
      return running ? `Running (${file}).` : `Installed but not running (${file}). Run \`tapgate serve\` to see why.`;
    });
    if (!unit.running) process.exitCode = 1;
  });

export const command = new Command("service")
  .description("keep the service running with systemd or launchd")
  .addCommand(install)
  .addCommand(uninstall)
  .addCommand(status);
