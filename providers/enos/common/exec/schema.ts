import { atLeastOneOf, type Config, type State, t } from "terrasmith";
import { shellNames, type VariablesCheck, variableNames } from "../variables.js";

function variables(check: VariablesCheck) {
  return t
    .map(t.string().nullable())
    .optional()
    .sensitive()
    .check(check)
    .describe(
      "Environment variables for every command. Values arrive exactly as written; a null one is left out.",
    );
}

export const shellVariables = variables(shellNames);
export const processVariables = variables(variableNames(/^[^=\0]+$/, "without ="));

export const commands = {
  inline: t.list(t.string()).optional().describe("Commands to run first. Each is a script of its own."),
  scripts: t.list(t.string()).optional().describe("Paths of local script files to run next."),
  content: t.string().optional().sensitive().describe("The text of a script to run last."),
};

export const someCommand = atLeastOneOf("inline", "scripts", "content");

/** A command may take as long as it needs, unless the user sets a limit. */
export const timeouts = { create: "none", update: "none" };

const sensitiveStream = t.string().computed().nullable().sensitive();

export const results = {
  // Terraform fixes an attribute's sensitivity in the schema, so sensitive output needs attributes of its own.
  sensitive_output: t
    .boolean()
    .optional()
    .describe(
      "Puts the output in `sensitive_stdout` and `sensitive_stderr`, leaves `stdout` and `stderr` empty, " +
        "and keeps it out of the log and of errors. Changing it runs nothing.",
    ),
  sum: t
    .string()
    .computed()
    .describe("A hash of the commands and variables. They run again when it changes."),
  stdout: t.string().computed().describe("What the commands wrote to standard output."),
  stderr: t.string().computed().describe("What the commands wrote to standard error."),
  sensitive_stdout: sensitiveStream.describe("Standard output, if `sensitive_output` is set."),
  sensitive_stderr: sensitiveStream.describe("Standard error, if `sensitive_output` is set."),
};

export type Results = State<typeof results>;
export type InputSchema = typeof commands & { environment: typeof shellVariables };
export type Inputs = Config<InputSchema>;
