import { messagesOf } from "../../async/message.js";
import { type AttributePath, ProviderError } from "../../define/errors.js";
import { formatPath, type Path } from "../../values/path.js";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly summary: string;
  readonly detail: string;
  readonly path: Path;
  /** The provider broke a rule that the SDK could cover for. Users get a warning; the harness fails. */
  readonly providerBug?: boolean;
}

export const bugNotice = "This is a bug in the provider.";

export function toPath(path: AttributePath | undefined): Path {
  return typeof path === "string" ? [path] : (path ?? []);
}

/** A message's first line is its summary. */
export function fromMessage(
  severity: Diagnostic["severity"],
  paragraphs: readonly string[],
  path: Path,
): Diagnostic {
  const [first = "", ...others] = paragraphs;
  const [summary = "", ...lines] = first.split("\n");
  // Terraform can point at an attribute only while it has the configuration, which a refresh or destroy may not.
  const named = path.length === 0 || paragraphs.some((text) => text.includes(String(path[0])));
  const detail = [lines.join("\n").trim(), ...others, named ? "" : `Attribute: ${formatPath(path)}`];
  return {
    severity,
    summary: summary || "The provider failed without a message",
    detail: detail.filter(Boolean).join("\n\n"),
    path,
  };
}

export function fromError(error: unknown, advice: readonly string[]): Diagnostic {
  const [message = "", ...causes] = messagesOf(error);
  const paragraphs = [message, ...causes.map((cause) => `Cause: ${cause}`), ...crashReport(error), ...advice];
  return fromMessage("error", paragraphs, error instanceof ProviderError ? toPath(error.path) : []);
}

/** Errors that the language throws mean nothing without their place in the code. */
function crashReport(error: unknown): string[] {
  const isCrash =
    (error instanceof TypeError || error instanceof ReferenceError) && !("code" in error || "cause" in error);
  if (!isCrash) return [];
  const frames = error.stack?.split("\n").filter((line) => /^\s+at /.test(line)) ?? [];
  return [[bugNotice, ...frames.slice(0, 5)].join("\n")];
}

/** Joins a path and a phrase such as "must be even". A check may also give a sentence of its own. */
export function sentence(path: Path, problem: string): string {
  const text = /^[a-z]/.test(problem) ? `${formatPath(path) || "The value"} ${problem}` : problem;
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

export function invalidValue(path: Path, problem: string): Diagnostic {
  return {
    severity: "error",
    summary: `Invalid value for ${formatPath(path)}`,
    detail: sentence(path, problem),
    path,
  };
}

export function hasError(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}
