import { createHash } from "node:crypto";
import { parseJson, shape } from "terrasmith/http";
import { manifestOf, type ObjectRef, objectMembers } from "../../api/objects.js";
import { applyOrRecreate } from "./apply.js";
import { projectLabel, type Site } from "./site.js";

const entry = "creds-gcp.json";
/** Where the MayaraCloud provider put the key. */
const legacyEntry = "creds-gcp";
const ownerAnnotation = "terraform-provider-anthos/membership";

const secretShape = shape.object({ ...objectMembers, data: shape.map(shape.string()).default({}) });

export function keySecretRef({ namespace }: Site): ObjectRef {
  return { apiVersion: "v1", kind: "Secret", namespace, name: "creds-gcp" };
}

/** The same for every layout of one key. It lets a refresh check a key that state does not hold. */
export function keyDigest(key: string): string {
  const members = Object.entries(parseJson(key) ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash("sha256").update(JSON.stringify(members)).digest("hex");
}

export async function writeKey(site: Site, key: string): Promise<void> {
  const ref = keySecretRef(site);
  const metadata = {
    labels: { [projectLabel]: site.project },
    annotations: { [ownerAnnotation]: ownerOf(site) },
  };
  const data = { [entry]: Buffer.from(key).toString("base64") };
  const secret = await applyOrRecreate(site.cluster, manifestOf(ref, metadata, { data }));
  if (legacyEntry in secretShape.read(secret.json).data) {
    await site.cluster.patch(ref, { data: { [legacyEntry]: null } });
  }
}

/** Without a digest, any key will do. */
export async function keyProblem(site: Site, digest: string | undefined): Promise<string | undefined> {
  const secret = await site.cluster.read(keySecretRef(site), secretShape);
  if (secret === undefined) return "the Secret creds-gcp is missing";
  const isLegacy = secret.annotations[ownerAnnotation] === undefined;
  const stored = secret.data[entry] ?? (isLegacy ? secret.data[legacyEntry] : undefined);
  if (stored === undefined) return "the Secret creds-gcp has no key";
  const differs = digest !== undefined && keyDigest(Buffer.from(stored, "base64").toString()) !== digest;
  return differs ? "the Secret creds-gcp holds another key" : undefined;
}

/** The membership that has since installed its agent here, as happens with `create_before_destroy`. */
export async function successor(site: Site): Promise<string | undefined> {
  const owner = (await site.cluster.get(keySecretRef(site)))?.annotations[ownerAnnotation];
  return owner === ownerOf(site) ? undefined : owner;
}

function ownerOf({ project, membership }: Site): string {
  return `${project}/${membership}`;
}
