import { jsonClient } from "terrasmith/http";
import type { Facts } from "../facts.js";
import type { Download } from "./download.js";

/** None of its parts may need escaping in a URL. */
export interface Release {
  readonly product: string;
  readonly version: string;
  readonly edition?: string;
}

const maxListBytes = 1024 * 1024;

/** Finds a release's zip for a target, and its checksum, in a site laid out as releases.hashicorp.com is. */
export async function findRelease(
  site: string,
  { product, version, edition = "" }: Release,
  { platform, arch }: Facts,
): Promise<Download & { name: string }> {
  const full = ["", "ce", "oss"].includes(edition) ? version : `${version}+${edition}`;
  const folder = `${site.replace(/\/+$/, "")}/${product}/${full}`;
  const name = `${product}_${full}_${platform}_${arch.replace(/^i\d86$/, "386").replace(/^armv\d.*/, "arm")}.zip`;

  const client = jsonClient({ url: folder, maxReplyBytes: maxListBytes });
  const { text } = await client
    .request("GET", `/${product}_${full}_SHA256SUMS`, {
      summary: `Could not get the checksums of ${product} ${full}.`,
      advice: ({ status }) =>
        status === 403 || status === 404 ? "Check the product, version and edition in release." : undefined,
    })
    .finally(() => client.close());

  const sums = [...text.matchAll(/^([\da-f]{64}) +\*?(\S+)\s*$/gim)];
  const sha256 = sums.find(([, , file]) => file === name)?.[1];
  if (!sha256) throw new Error(`${product} ${full} has no ${name} among its ${sums.length} checksums.`);
  return { name, url: `${folder}/${name}`, sha256: sha256.toLowerCase(), isPublic: !new URL(site).username };
}
