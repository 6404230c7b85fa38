import { readFile } from "node:fs/promises";
import type { AuthClient } from "google-auth-library";
import { HttpError, jsonClient, type Reply } from "terrasmith/http";
import { parseObject } from "./json-file.js";

export interface GoogleCredentials {
  headers(): Promise<Record<string, string>>;
  /** Drops a token that the Hub has refused. */
  forget(): void;
}

interface TokenRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly body: string | undefined;
}

/** Carries the library's requests for tokens. */
interface Transport {
  request(request: TokenRequest): Promise<Pick<Reply, "status" | "headers" | "text">>;
}

export function accessToken(token: string): GoogleCredentials {
  return { headers: async () => ({ authorization: `Bearer ${token}` }), forget: () => {} };
}

/** Google's Application Default Credentials. Nothing is looked up until the Hub is called. */
export function defaultCredentials(http: Transport = { request: sendOnce }): GoogleCredentials {
  let client: Promise<AuthClient> | undefined;
  return {
    async headers() {
      try {
        client ??= findClient(http);
        return Object.fromEntries(await (await client).getRequestHeaders());
      } catch (error) {
        client = undefined;
        // A JSON parser's message quotes the file.
        const cause = error instanceof SyntaxError ? new Error("The credentials file is not JSON.") : error;
        throw new Error(
          "Could not get Google credentials.\nSet the provider's access_token or GOOGLE_APPLICATION_CREDENTIALS, " +
            "or run `gcloud auth application-default login`.",
          { cause },
        );
      }
    },
    forget() {
      client = undefined;
    },
  };
}

async function findClient(http: Transport): Promise<AuthClient> {
  const { GoogleAuth } = await import("google-auth-library");
  const auth = new GoogleAuth({
    scopes: "https://www.googleapis.com/auth/cloud-platform",
    // Without one, the library runs gcloud and asks the metadata server for a project that is never used.
    projectId: "unused",
    credentials: await namedCredentials(),
  });
  // As in Google's own Hub client, a service account signs its tokens and needs no exchange.
  auth.useJWTAccessWithScope = true;
  const client = await auth.getClient();
  useFetch(client, fetchThrough(http));
  client.quotaProjectId = process.env.GOOGLE_CLOUD_QUOTA_PROJECT || client.quotaProjectId;
  return client;
}

/** The library's own option for this reaches neither impersonation nor the client that exchanges tokens. */
function useFetch(client: object, fetchImplementation: typeof fetch): void {
  const transporter: { defaults?: object } | undefined = Reflect.get(client, "transporter");
  Object.assign(transporter?.defaults ?? {}, { fetchImplementation });
  for (const name of ["stsCredential", "sourceClient"]) {
    const inner: object | undefined = Reflect.get(client, name);
    if (inner) useFetch(inner, fetchImplementation);
  }
}

/** The library can read this file itself, but it refuses a byte order mark and quotes the text in errors. */
async function namedCredentials(): Promise<object | undefined> {
  const path = process.env.GOOGLE_APPLICATION_CREDENTIALS?.trim();
  if (!path) return undefined;
  if (path.startsWith("{")) {
    throw new Error("GOOGLE_APPLICATION_CREDENTIALS must be a file's path, not its content.");
  }
  const json = parseObject(await readFile(path, "utf8"));
  if (json) return json;
  throw new Error(`${path}, which GOOGLE_APPLICATION_CREDENTIALS names, is not a JSON object in UTF-8.`);
}

/** Gives token requests the deadline, proxy rules and reply limit of the others, and no redirects. */
function fetchThrough(http: Transport): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const { status, headers, text } = await http.request({
      method: request.method,
      url: request.url,
      headers: Object.fromEntries(request.headers),
      body: (await request.text()) || undefined,
    });
    return new Response(text || null, { status, headers: { "content-type": headers["content-type"] ?? "" } });
  };
}

/** Gives a reply of any status, since the library has its own retries and its own words for a refusal. */
async function sendOnce({ method, url, headers, body }: TokenRequest): Promise<Reply> {
  const client = jsonClient({ url, headers, retry: { attempts: 1 } });
  try {
    return await client.request(method, "", { body: body && Buffer.from(body), idempotent: true });
  } catch (error) {
    if (error instanceof HttpError && error.reply) return error.reply;
    throw error;
  } finally {
    client.close();
  }
}
