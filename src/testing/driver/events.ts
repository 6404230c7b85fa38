// Reads the machine-readable output that `plan`, `apply` and `destroy` give with `-json`.

/** What happens to each resource instance, by address. Those that stay as they are do not appear. */
export type Changes = Record<
  string,
  "create" | "update" | "replace" | "delete" | "read" | "import" | "move" | "remove"
>;

interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  address?: string;
  snippet?: { code: string; start_line: number };
}

interface Event {
  type: string;
  diagnostic?: Diagnostic;
  change?: { resource: { addr: string }; action: Changes[string] | "noop" | "open" };
}

/** What one `plan`, `apply` or `destroy` planned, found changed outside Terraform, and said. */
export interface Report {
  planned: Changes;
  drifted: Changes;
  errors: string[];
  warnings: string[];
}

function describe({ summary, detail, address, snippet }: Diagnostic): string {
  const source = snippet && `  line ${snippet.start_line}: ${snippet.code.trim()}`;
  return [summary, address && `  with ${address}`, source, detail].filter(Boolean).join("\n");
}

export function readEvents(stdout: string): Report {
  const report: Report = { planned: {}, drifted: {}, errors: [], warnings: [] };
  // The notice of an interrupt is plain text even with `-json`.
  for (const line of stdout.split("\n").filter((line) => line.startsWith("{"))) {
    const { type, diagnostic, change }: Event = JSON.parse(line);
    if (diagnostic) report[`${diagnostic.severity}s`].push(describe(diagnostic));
    // OpenTofu lists the opening of an ephemeral resource in every plan.
    if (!change || change.action === "noop" || change.action === "open") continue;
    if (type === "planned_change") report.planned[change.resource.addr] = change.action;
    if (type === "resource_drift") report.drifted[change.resource.addr] = change.action;
  }
  return report;
}

/** Joins the lines that a command without `-json` wrapped at 78 columns. */
export function unwrap(text: string): string {
  return text.replace(/(?<=\S)\n(?=\S)/g, " ").trim();
}
