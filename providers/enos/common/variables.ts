export type VariablesCheck = (given: Record<string, string | undefined>) => string | undefined;

/** Checks a map of environment variables. `form` describes the names that `name` matches. */
export function variableNames(name: RegExp, form: string): VariablesCheck {
  return (given) => {
    const [bad] = Object.keys(given).filter((key) => !name.test(key));
    if (bad !== undefined) return `must have names ${form}, but has ${JSON.stringify(bad)}`;
    return Object.values(given).some((value) => value?.includes("\0"))
      ? "cannot hold a NUL character"
      : undefined;
  };
}

/** The names that a shell can hold, which are also those that systemd passes on. */
export const shellNames = variableNames(
  /^[A-Za-z_]\w*$/,
  "of letters, digits and _ that start with no digit",
);
