import { posix } from "node:path";
import { absolutePath, filled, license, line, withoutQuotes } from "./fields.js";

/** Where `enos_boundary_init` and `enos_boundary_start` find Boundary. */
export const boundaryInstallation = {
  bin_path: absolutePath.check(filled, withoutQuotes).describe("The folder that holds the command."),
  bin_name: line.optional().check(withoutQuotes).describe("The command's name. `boundary` by default."),
  config_path: absolutePath
    .check(filled)
    .describe("The folder that holds the configuration, which you write."),
  license,
};

export function boundaryProgram({ bin_path, bin_name }: { bin_path: string; bin_name?: string }): string {
  return posix.join(bin_path, bin_name || "boundary");
}
