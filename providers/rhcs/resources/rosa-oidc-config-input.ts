import { createHash, generateKeyPair, type KeyObject, randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { matches, maxLength, t } from "terrasmith";
import { identifier } from "../../shared/ocm/common/names.js";
import { rhcs } from "../provider.js";

const made = t.string().computed().stable();

/** Kubernetes names a key in its tokens by this hash, so the set must too. */
function keySet(publicKey: KeyObject): object {
  const kid = createHash("sha256")
    .update(publicKey.export({ type: "spki", format: "der" }))
    .digest("base64url");
  return { keys: [{ use: "sig", alg: "RS256", kid, ...publicKey.export({ format: "jwk" }) }] };
}

const discoveryDocument = (issuer: string): object => ({
  issuer,
  jwks_uri: `${issuer}/keys.json`,
  response_types_supported: ["id_token"],
  subject_types_supported: ["public"],
  id_token_signing_alg_values_supported: ["RS256"],
  claims_supported: ["aud", "exp", "iat", "iss", "sub"],
});

export const rosaOidcConfigInput = rhcs.resource("rosa_oidc_config_input", {
  description:
    "Makes the key, documents and names for an OpenID issuer that you host in S3. They exist only in the state.",
  subcategory: "AWS access",
  schema: {
    region: identifier.immutable().describe("The bucket's region."),
    prefix: t
      .string()
      .optional()
      .immutable()
      .check(
        maxLength(16),
        matches(
          /^(?!xn--|sthree(-|$)|amzn-s3-demo(-|$))[a-z][a-z0-9-]+[a-z0-9]$/,
          "three or more lower-case letters, digits and hyphens with which S3 lets a bucket's name start",
        ),
      )
      .describe("The start of the bucket's name."),
    bucket_name: made.describe("A name for the bucket."),
    issuer_url: made.describe("The bucket's URL."),
    discovery_doc: made.describe("The content of `.well-known/openid-configuration`."),
    jwks: made.describe("The content of `keys.json`."),
    private_key: made.sensitive().describe("The RSA key that signs tokens, as PEM."),
    private_key_secret_name: made.describe("A name for the secret that holds the key."),
    private_key_file_name: made.describe("A name for a file that holds the key."),
  },

  async create({ plan }) {
    const { publicKey, privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength: 4096 });
    const bucket = [plan.prefix, "oidc", randomBytes(4).toString("hex")].filter(Boolean).join("-");
    const issuer = `https://${bucket}.s3.${plan.region}.amazonaws.com`;
    return {
      bucket_name: bucket,
      issuer_url: issuer,
      discovery_doc: JSON.stringify(discoveryDocument(issuer), null, 2),
      jwks: JSON.stringify(keySet(publicKey), null, 2),
      private_key: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
      private_key_secret_name: `rosa-private-key-${bucket}`,
      private_key_file_name: `rosa-private-key-${bucket}.key`,
    };
  },
});
