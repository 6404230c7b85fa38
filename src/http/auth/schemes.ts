// The ways of signing in that need no request of the SDK's own.
import { scope } from "../../async/scope.js";
import { basicHeader } from "../net/endpoint.js";
import type { Auth, AuthContext } from "./sign-in.js";

/** A token that was fetched. */
export interface IssuedToken {
  readonly token: string;
  /** Seconds. Without it, the token is used until it gets a 401. */
  readonly expiresIn?: number | undefined;
}

/** Sends `Authorization: Bearer`. A function is called for the first token, and when one expires or is refused. */
export function bearer(token: string | ((context: AuthContext) => Promise<IssuedToken>)): Auth {
  const headersOf = (text: string): Record<string, string> => ({ authorization: `Bearer ${text.trim()}` });
  if (typeof token === "string") return { credentials: () => ({ headers: headersOf(token) }) };

  let kept: { text: string; renewAt: number } | undefined;
  return {
    async credentials(context) {
      if (!kept || Date.now() >= kept.renewAt) {
        const { token: text, expiresIn } = await token(context);
        const lifetime = (expiresIn || Number.POSITIVE_INFINITY) * 1000;
        // With a whole minute's margin, a token that lasts under one would be renewed for every request.
        kept = { text, renewAt: Date.now() + lifetime - Math.min(60_000, lifetime / 4) };
      }
      return { headers: headersOf(kept.text) };
    },
    forget() {
      kept = undefined;
      return true;
    },
  };
}

/** Sends a key in the header, or the query parameter, of the given name. */
export function apiKey(key: string, place: { readonly header: string } | { readonly query: string }): Auth {
  const text = key.trim();
  return {
    credentials() {
      scope().redact(text);
      return "header" in place ? { headers: { [place.header]: text } } : { query: { [place.query]: text } };
    },
  };
}

/** Sends `Authorization: Basic`. */
export function basic(user: string, password: string): Auth {
  return {
    credentials() {
      scope().redact(password);
      return { headers: { authorization: basicHeader(user, password) } };
    },
  };
}
