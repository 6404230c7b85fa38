import { oauth } from "./oauth.js";
import { apiKey, basic, bearer } from "./schemes.js";

/** The usual ways of signing in, for a client's `auth`. Each masks its secrets in every message and log line. */
export const auth = { bearer, apiKey, basic, oauth };
