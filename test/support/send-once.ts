import { type ClientOptions, HttpError, jsonClient, type Reply } from "terrasmith/http";

interface Request extends Pick<ClientOptions, "url" | "headers" | "tls"> {
  readonly method?: string;
  readonly body?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Sends one request as it is, with no retry and no grace, and gives a reply of any status. */
export async function sendOnce({ method = "GET", body, signal, ...options }: Request): Promise<Reply> {
  const client = jsonClient({ ...options, retry: { attempts: 1 } });
  try {
    return await client.request(method, "", { body: body && Buffer.from(body), signal, idempotent: true });
  } catch (error) {
    if (error instanceof HttpError && error.reply) return error.reply;
    throw error;
  } finally {
    client.close();
  }
}
