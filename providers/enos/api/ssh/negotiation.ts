/** SSH_DISCONNECT_KEY_EXCHANGE_FAILED, by which a server says first that it found nothing in common. */
const keyExchangeFailed = 3;

/** By ssh2's name for what failed to match: our name for it, and what to do. */
const remedies: readonly [RegExp, string, string][] = [
  [
    /key exchange|kex/i,
    "key exchange",
    "Post-quantum key exchange (mlkem768x25519, sntrup761x25519) is not supported. Add curve25519-sha256 to the server's KexAlgorithms.",
  ],
  [
    /host ?key/i,
    "type of host key",
    "SSH certificates are not supported. Have the server offer a plain Ed25519, ECDSA or RSA key too, in HostKeyAlgorithms.",
  ],
  [/cipher/i, "cipher", "Add aes256-gcm@openssh.com or aes256-ctr to the server's Ciphers."],
  [/\bMAC\b/i, "MAC", "Add hmac-sha2-256 to the server's MACs."],
];

/** Explains a handshake in which the two sides had no algorithm in common. Undefined for any other error. */
export function describeMismatch(server: string, error: Error & { code?: unknown }): string | undefined {
  if (!/no matching/i.test(error.message) && error.code !== keyExchangeFailed) return undefined;
  const [, what = "algorithm", remedy = `${error.message}.`] =
    remedies.find(([pattern]) => pattern.test(error.message)) ?? [];
  return `The SSH server at ${server} offers no ${what} that this provider has.\n${remedy}`;
}
