import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { type Account, addAccount } from "../accounts.js";
import { ExitError, shell } from "../shell/capture.js";
import { quote } from "../shell/quote.js";
import { asRoot, fail, needs } from "../shell/snippets.js";
import type { CallOptions, Target } from "../target.js";
import { journalTail, unitWordOf } from "./systemd.js";
import { type UnitDefinition, unitFile } from "./unit-file.js";

/** All that a service needs on its host, as plain data. Two that are equal run alike. */
export interface Service {
  /** The unit's name, without `.service`. */
  readonly unit: string;
  /** Absent where a package, or the user, supplies the unit. */
  readonly definition?: UnitDefinition;
  /** It is created if it is missing, and otherwise left as it is. */
  readonly account: Account;
  readonly folders: readonly Folder[];
  readonly files: readonly ServiceFile[];
}

/** A missing folder is made for the account. */
export interface Folder {
  readonly path: string;
  /** One that exists is given to the account too, with all that is in it. */
  readonly takeOver?: boolean;
}

export interface ServiceFile {
  readonly path: string;
  readonly text: string;
  /** By default the account owns it, and no other user can read it. */
  readonly access?: "public" | "root";
  /** A command that is given the new file's path, and must accept it before any file is replaced. */
  readonly check?: readonly string[];
}

const untouched = 78;

/** Whether `installService` failed before it had replaced a file or touched the unit. */
export function leftUntouched(error: unknown): boolean {
  return error instanceof ExitError && error.code === untouched;
}

/** Writes a service's files and unit, and starts it afresh. `formerUnit` is stopped first, since it has the ports. */
export async function installService(
  target: Target,
  service: Service,
  formerUnit: string | undefined,
  options: CallOptions,
): Promise<void> {
  const { account, definition } = service;
  const files: ServiceFile[] = [...service.files];
  if (definition) {
    files.push({
      path: `/etc/systemd/system/${service.unit}.service`,
      text: unitFile(definition),
      access: "root",
    });
  }
  const stage = `.enos-${randomUUID()}`;
  const stageOf = ({ path }: ServiceFile): string => posix.join(posix.dirname(path), stage);
  const staged = (file: ServiceFile): string => quote(posix.join(stageOf(file), posix.basename(file.path)));
  const unit = unitWordOf(service.unit);
  const script = `
enos_failure=${untouched}
tidy() { enos_status=$?; rm -rf ${files.map((file) => quote(stageOf(file))).join(" ")}; [ $enos_status = 0 ] || exit $enos_failure; }
trap tidy EXIT
trap '' HUP PIPE
${preconditions(service)}
${addAccount(account)}
enos_owner=$(id -u ${quote(account.name)}):$(id -g ${quote(account.name)})
${service.folders.map(makeFolder).join("\n")}
${files.map((file) => stageFile(file, stageOf(file), staged(file))).join("\n")}
enos_failure=1
${files.map((file) => `mv -f ${staged(file)} ${quote(file.path)}`).join("\n")}
${formerUnit ? `systemctl disable --now ${unitWordOf(formerUnit)} || :` : ""}
systemctl daemon-reload
systemctl --quiet enable ${unit}
systemctl reset-failed ${unit} 2>/dev/null || :
systemctl restart ${unit} || { ${journalTail(service.unit)} >&2; exit 1; }`;
  await shell(target, `Starting ${service.unit}`, asRoot(script), options);
}

/** systemd would skip a unit whose configuration is missing, and report success. */
function preconditions({ unit, definition, files }: Service): string {
  if (!definition) {
    const message = `There is no unit ${unit}.service. Install one, or let the provider manage the service.`;
    return `systemctl daemon-reload\nsystemctl cat ${unitWordOf(unit)} >/dev/null 2>&1 || ${fail(message)}`;
  }
  const { command, configFile } = definition;
  const isOurs = files.some(({ path }) => path === configFile);
  const hasConfig = `[ -s ${quote(configFile)} ] || ${fail(`${configFile} is missing or empty. Write it first.`)}`;
  return `${needs(command[0])}\n${isOurs ? "" : hasConfig}`;
}

function makeFolder({ path, takeOver }: Folder): string {
  const folder = quote(path);
  const make = `[ -d ${folder} ] || { mkdir -p ${folder}; chown "$enos_owner" ${folder}; }`;
  return takeOver ? `${make}\nchown -hR "$enos_owner" ${folder}/.` : make;
}

function stageFile({ path, text, access, check }: ServiceFile, folder: string, staged: string): string {
  return `[ ! -d ${quote(path)} ] || ${fail(`${path} is a folder.`)}
mkdir -p -m 700 ${quote(folder)}
printf %s ${quote(text)} >${staged}
chmod ${access ? "644" : "640"} ${staged}
${access === "root" ? "" : `chown "$enos_owner" ${staged}`}
${check ? `${check.map(quote).join(" ")} ${staged} >&2` : ""}`;
}
