/** The text that ends a subcommand's `--help`. */
export function examples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? "s" : ""}:\n${commands.map((line) => `  ${line}`).join("\n")}`;
}
