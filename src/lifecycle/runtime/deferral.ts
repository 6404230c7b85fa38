export type DeferralReason = "providerConfigUnknown" | "absentPrerequisite";

/** Thrown to leave an object to a later run. Where the CLI cannot defer, it is an error like any other. */
export class Deferral extends Error {
  constructor(
    readonly reason: DeferralReason,
    cause: string,
  ) {
    super(
      `${cause}\nThis CLI cannot leave that to a later run. Apply what it depends on first, with -target.`,
    );
  }
}

export function defer(cause: string): never {
  throw new Deferral("absentPrerequisite", cause);
}
