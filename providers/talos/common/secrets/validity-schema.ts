// The attributes that say when a derived certificate is valid.
import { type Context, type Draft, duration, t } from "terrasmith";

export const DEFAULT_TTL = "87600h";

/** The milliseconds since 1970 of an RFC 3339 time, or NaN. */
export function parseTimestamp(text: string): number {
  const time = text.trim().toUpperCase();
  const [, day] = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.exec(time) ?? [];
  // Date takes 30 February for a day in March.
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(time) : Number.NaN;
}

export const validitySchema = {
  not_before: t
    .string()
    .optional()
    .check((time) =>
      Number.isNaN(parseTimestamp(time)) ? 'must be a time such as "2026-01-31T00:00:00Z"' : undefined,
    )
    .describe(
      "When the certificate becomes valid, in RFC 3339. Another time gives another key and certificate. " +
        "By default the certificate is valid for as long as its authority.",
    ),
  crt_ttl: t
    .string()
    .optional()
    .check(duration())
    .describe(`How long after \`not_before\` the certificate expires. By default \`${DEFAULT_TTL}\`.`),
};

export function validateValidity({ config, warn }: Context & { config: Draft<typeof validitySchema> }): void {
  if (config.crt_ttl === undefined || config.not_before !== undefined) return;
  warn("crt_ttl has no effect without not_before: the certificate lasts as long as its authority.", {
    path: "crt_ttl",
  });
}
