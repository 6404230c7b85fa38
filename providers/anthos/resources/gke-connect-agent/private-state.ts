import { privateValue, t } from "terrasmith";

/** The objects that this resource has applied, in order, each as `[apiVersion, kind, namespace, name]`. */
export const appliedObjects = privateValue(
  "objects",
  t.list(t.tuple([t.string(), t.string(), t.string(), t.string()])),
);

/** Set while the cluster may hold parts of two releases. */
export const unfinished = privateValue("unfinished", t.boolean());

/** The digest of the key that was last written. */
export const writtenKeyDigest = privateValue("key_sha256", t.string());
