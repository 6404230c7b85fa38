import { t } from "terrasmith";

/** The factory builds only whole versions: `v1.12` names none of them. */
const isWholeVersion = (version: string): boolean => /^v\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(version);

export const isPartialVersion = (version: string): boolean => /^v\d+(\.\d+)?$/.test(version);

export const checkWholeVersion = (version: string): string | undefined =>
  isWholeVersion(version) ? undefined : 'must be a whole version of Talos, such as "v1.12.6"';

/** A `talos_version` that handlers see with its `v`, however it was written. */
export const factoryVersion = t.string().normalize((text) => text.trim().replace(/^v?/i, "v"));
