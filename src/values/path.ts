/** Attribute names, map keys and list indexes, from the root of a schema down. */
export type Path = readonly (string | number)[];

/** Stands for an element of a set, which has no address. */
export const anyElement = "*";

/** Receives what is wrong with the value at a path, as a phrase such as "must be a string". */
export type Report = (path: Path, problem: string) => void;

export function formatPath(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step === "number" || step === anyElement) return `[${step}]`;
      if (!/^[a-z_]\w*$/i.test(step)) return `[${JSON.stringify(step)}]`;
      return index === 0 ? step : `.${step}`;
    })
    .join("");
}

export const throwProblem: Report = (path, problem) => {
  throw new Error(`${formatPath(path) || "The value"} ${problem}.`);
};
