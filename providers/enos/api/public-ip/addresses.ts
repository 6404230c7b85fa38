import { setMaxListeners } from "node:events";
import { isIP, SocketAddress } from "node:net";
import { deadline, messageOf } from "terrasmith";
import { jsonClient } from "terrasmith/http";
import { askDns, serversOf } from "./dns.js";
import type { Service, WebService } from "./service.js";

export interface PublicAddresses {
  readonly v4: string[];
  readonly v6: string[];
  /** A line for each question that gave no address. */
  readonly failures: string[];
}

const limit = 10_000;
/** Many networks drop outside DNS, so once there is an address the slower services get only this long. */
const grace = 2000;

/** Asks all services at once. Addresses are sorted, so that a plan does not depend on who answered first. */
export async function findPublicAddresses(
  services: readonly Service[],
  outer: AbortSignal,
): Promise<PublicAddresses> {
  const found = new Set<string>();
  const failures: string[] = [];
  const stop = new AbortController();
  const overall = deadline(limit, { signal: outer });
  const signal = AbortSignal.any([overall.signal, stop.signal]);
  setMaxListeners(0, signal);
  let afterFirst: ReturnType<typeof deadline> | undefined;

  function take(texts: string[]): void {
    const addresses = texts.flatMap((text) => canonical(text.trim()) ?? []);
    if (addresses.length === 0) throw new Error("its answer holds no IP address");
    for (const address of addresses) found.add(address);
    afterFirst ??= deadline(grace);
    afterFirst.signal.onabort = () => stop.abort();
  }

  async function ask(service: Service): Promise<unknown> {
    const fail = (error: unknown): void => {
      failures.push(`${service.name}: ${signal.aborted ? "it did not answer in time" : messageOf(error)}`);
    };
    if ("url" in service) return askWeb(service, signal).then(take).catch(fail);
    const servers = (await serversOf(service, signal).catch(fail)) ?? [];
    return Promise.all(servers.map((server) => askDns(service, server, signal).then(take).catch(fail)));
  }

  await Promise.all(services.map(ask));
  overall.release();
  afterFirst?.release();
  outer.throwIfAborted();
  const ofVersion = (version: number): string[] => [...found].filter((one) => isIP(one) === version).sort();
  return { v4: ofVersion(4), v6: ofVersion(6), failures: failures.sort() };
}

async function askWeb({ url }: WebService, signal: AbortSignal): Promise<string[]> {
  const client = jsonClient({ url, headers: { accept: "text/plain" }, maxReplyBytes: 64 * 1024 });
  const { text } = await client.request("GET", "", { signal }).finally(client.close);
  return [text];
}

/** One spelling for each address, and an IPv4 address that is mapped into IPv6 as itself. */
function canonical(address: string): string | undefined {
  if (isIP(address) !== 6) return isIP(address) === 4 ? address : undefined;
  return new SocketAddress({ address, family: "ipv6" }).address.replace(/^::ffff:(?=\d+\.)/, "");
}
