/** Refuses what Terraform would not select. It takes 0.0.0 to mean "no version". */
export function checkVersion(version: string, origin: string): string {
  if (/^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z.-]+)?$/.test(version) && version !== "0.0.0") {
    return version;
  }
  throw new Error(`The version "${version}" in ${origin} must be above 0.0.0, such as 1.2.0 or 1.2.0-rc.1.`);
}
