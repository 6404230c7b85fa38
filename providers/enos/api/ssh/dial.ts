import { connect } from "node:net";
import type { Duplex } from "node:stream";
import ssh2, { type AnyAuthMethod, type Client, type ParsedKey, type ServerHostKeyAlgorithm } from "ssh2";
import { messageOf } from "terrasmith";
import { joinHostPort } from "../../../shared/net/ipv6.js";
import { onTimeout } from "../../../shared/net/signals.js";
import { SettingError } from "../target.js";
import { fingerprintOf, type Pin } from "./host-key.js";
import { watchLiveness } from "./liveness.js";
import { describeMismatch } from "./negotiation.js";

/** One host, and who logs in to it. */
export interface Login {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly key?: ParsedKey;
  /** Found with the key. They are never offered, and only explain a refusal. */
  readonly certificates?: readonly Buffer[];
  /** The socket of ssh-agent. */
  readonly agent?: string;
  readonly pins?: readonly Pin[];
  /** The setting that holds the pins. */
  readonly pinSetting: string;
}

export interface Timing {
  readonly handshake: number;
  /** A peer is given up on after four intervals without a sign of life. */
  readonly keepalive: number;
  readonly afterFailure: number;
  /** OpenSSH adds 5 s to a client's penalty for each refused login, and shuts it out once 15 s have built up. */
  readonly afterRejection: number;
}

export const defaultTiming: Timing = {
  handshake: 15_000,
  keepalive: 10_000,
  afterFailure: 1000,
  afterRejection: 6000,
};

/** The server accepted no key. That may pass, since a new host installs its keys after it starts sshd. */
export class RejectedError extends Error {}

const algorithmsOf: Record<string, ServerHostKeyAlgorithm[]> = {
  "ssh-ed25519": ["ssh-ed25519"],
  "ecdsa-sha2-nistp256": ["ecdsa-sha2-nistp256"],
  "ecdsa-sha2-nistp384": ["ecdsa-sha2-nistp384"],
  "ecdsa-sha2-nistp521": ["ecdsa-sha2-nistp521"],
  "ssh-rsa": ["rsa-sha2-512", "rsa-sha2-256", "ssh-rsa"],
};

/** One attempt to log in, directly or through a tunnel. */
export function dial(login: Login, timing: Timing, tunnel?: Duplex): Promise<Client> {
  const { host, port, user: username, key, agent, pins } = login;
  const client = new ssh2.Client();
  // The configured key goes first: a full agent would use up the server's MaxAuthTries.
  const methods: AnyAuthMethod[] = [];
  if (key) methods.push({ type: "publickey", username, key });
  if (agent) methods.push({ type: "agent", username, agent });

  return new Promise((resolve, reject) => {
    let agentTrouble = "";
    const fail = (error: Error): void => {
      reject(error);
      client.destroy();
    };
    const onError = (error: Error & { level?: string }): void => {
      const mismatch = describeMismatch(joinHostPort(login), error);
      if (mismatch) fail(new SettingError(mismatch));
      else if (error.level === "agent") agentTrouble = ` (ssh-agent: ${error.message})`;
      else if (error.level === "client-authentication" || /authentication failures/i.test(error.message)) {
        fail(new RejectedError(`the server accepted no key for user ${username}${agentTrouble}`));
      } else fail(new Error(messageOf(error)));
    };
    const hostVerifier = (presented: Buffer): boolean => {
      const fingerprint = fingerprintOf(presented);
      if (!pins || pins.some((pin) => pin.fingerprint === fingerprint)) return true;
      const message =
        `${host} presented the host key ${fingerprint}, which ${login.pinSetting} does not list. ` +
        "If the host was rebuilt, update the setting; if not, another machine is answering for it.";
      reject(new SettingError(message));
      return false;
    };

    const cancelTimeout = onTimeout(timing.handshake, () =>
      fail(new Error(`no handshake came within ${timing.handshake / 1000}s`)),
    );
    client.once("ready", cancelTimeout).once("close", cancelTimeout);
    client.on("error", onError);
    client.once("close", () => reject(new Error("the server closed the connection")));
    client.once("ready", () => resolve(client));
    // Nagle's algorithm would add 40 ms to every round trip.
    const socket = tunnel ?? connect({ host, port, noDelay: true });
    client.connect({
      username,
      sock: socket,
      authHandler: methods,
      hostVerifier,
      algorithms: { serverHostKey: preferring(pins ?? []) },
      readyTimeout: 0,
      keepaliveInterval: timing.keepalive,
      keepaliveCountMax: Number.POSITIVE_INFINITY,
    });
    watchLiveness(client, socket, timing.keepalive);
  });
}

/** A host has several keys, so ask first for the types that are pinned. */
function preferring(pins: readonly Pin[]): ServerHostKeyAlgorithm[] {
  const pinned = pins.flatMap(({ type = "" }) => algorithmsOf[type] ?? []);
  return [...new Set([...pinned, ...Object.values(algorithmsOf).flat()])];
}
