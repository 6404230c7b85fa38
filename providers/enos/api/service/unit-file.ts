// Writes systemd's unit files and environment files, in which users' text must stay text.

export interface UnitDefinition {
  readonly description: string;
  /** The service is not started while this file is missing or empty. */
  readonly configFile: string;
  readonly command: readonly [program: string, ...args: string[]];
  /** Further settings of `[Unit]` and of `[Service]`. */
  readonly unit?: Settings;
  readonly service: Settings;
}

type Settings = Readonly<Record<string, string | undefined>>;

/** For a server that holds keys: it may lock its memory, and can change little of the host. */
export const confined: Settings = {
  ProtectHome: "read-only",
  PrivateTmp: "yes",
  PrivateDevices: "yes",
  NoNewPrivileges: "yes",
  SecureBits: "keep-caps",
  AmbientCapabilities: "CAP_IPC_LOCK",
  CapabilityBoundingSet: "CAP_SYSLOG CAP_IPC_LOCK",
  LimitMEMLOCK: "infinity",
  RestartSec: "5",
  TimeoutStopSec: "30",
};

/** No value may hold a control character, nor the program a quote or a backslash: systemd has no spelling for those. */
export function unitFile({ description, configFile, command, unit, service }: UnitDefinition): string {
  const [program, ...args] = command;
  const sections: Record<string, Settings> = {
    Unit: {
      Description: description,
      Requires: "network-online.target",
      After: "network-online.target",
      ConditionFileNotEmpty: configFile,
      ...unit,
    },
    Service: {
      // Variables are expanded in the arguments, but not in the program's path.
      ExecStart: [program, ...args.map((word) => word.split("$").join("$$"))].map(unitWord).join(" "),
      ExecReload: "/bin/kill --signal HUP $MAINPID",
      KillMode: "process",
      KillSignal: "SIGINT",
      Restart: "on-failure",
      ProtectSystem: "full",
      LimitNOFILE: "65536",
      ...service,
    },
    Install: { WantedBy: "multi-user.target" },
  };
  const section = ([name, settings]: [string, Settings]): string => {
    const lines = Object.entries(settings).map(([key, value]) =>
      value === undefined ? "" : `${key}=${value.replaceAll("%", "%%")}\n`,
    );
    return `[${name}]\n${lines.join("")}`;
  };
  return Object.entries(sections).map(section).join("\n");
}

/** One word of a setting that systemd splits, such as `ExecStart` or `Environment`. */
export function unitWord(text: string): string {
  return /^[\w/.=-]+$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** Within double quotes systemd reads as a shell does, line breaks included. */
export function environmentFile(variables: Readonly<Record<string, string | undefined>>): string {
  const lines = Object.entries(variables).map(([name, value]) =>
    value === undefined ? "" : `${name}="${value.replace(/["\\`$]/g, "\\$&")}"\n`,
  );
  return lines.join("");
}
