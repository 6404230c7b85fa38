// The tables with which `generate` ends.
import type { Model, Remark } from "./model.js";

/** Text from a description must not reach the terminal as an escape sequence. */
const printable = (text: string): string => text.replace(/\p{Cc}|\p{Cf}/gu, "?");

function table(title: string, rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_cell, at) =>
    Math.min(
      60,
      rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0),
    ),
  );
  const lines = rows.map((row) =>
    printable(`  ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")}`).trimEnd(),
  );
  return rows.length > 0 ? [`${title}\n${lines.join("\n")}`] : [];
}

const rowsOf = (remarks: readonly Remark[]): string[][] =>
  remarks.map(({ subject, reason }) => [subject, reason]);

/** What was made, what was skipped and why, and what would break. */
export function reportOf(provider: string, model: Model, breaking: readonly string[]): string {
  const { resources, dataSources, skipped, notes } = model;
  const made = [
    ...resources.map(({ name, path }) => ["resource", `${provider}_${name}`, path]),
    ...dataSources.map(({ name, read }) => [
      "data source",
      `${provider}_${name}`,
      ("route" in read ? read.route : read).operation.path,
    ]),
  ];
  return [
    ...table("Made", made),
    ...table("Skipped", rowsOf(skipped)),
    ...table("Notes", rowsOf(notes)),
    ...table(
      "Breaking changes, for configurations or states that use the last generation",
      breaking.map((line) => [line]),
    ),
    `Resources: ${resources.length}. Data sources: ${dataSources.length}. Operations skipped: ${skipped.length}.`,
  ].join("\n\n");
}
