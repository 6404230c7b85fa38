/** One check that fails, on one node or for the whole cluster. */
export interface Problem {
  readonly check: string;
  readonly node?: string | undefined;
  readonly cause: string;
  /** No amount of waiting mends it. */
  readonly lasting?: boolean;
}

export interface Findings {
  readonly problems: readonly Problem[];
  /** Nodes of the cluster that the check was not told of, by their names. */
  readonly others: readonly string[];
}

const MAX_LINES = 30;

export function describeProblems(problems: readonly Problem[]): string {
  const lines = problems.map(({ check, node, cause }) => `- ${check}${node ? ` on ${node}` : ""}: ${cause}`);
  const more = lines.length > MAX_LINES ? [`- and ${lines.length - MAX_LINES} more`] : [];
  return ["These checks fail:", ...lines.slice(0, MAX_LINES), ...more].join("\n");
}
