// Node's own resolver cannot ask in the class CH, nor choose the IP version over which it asks.
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { on, once } from "node:events";
import dnsPacket, { type Answer, type DecodedPacket } from "dns-packet";
import { untilAborted } from "terrasmith";
import type { DnsService } from "./service.js";

const resendInterval = 700;

/** The server's first address of each IP version, since it sees only the address from which it is asked. */
export async function serversOf({ server }: DnsService, signal: AbortSignal): Promise<LookupAddress[]> {
  const all = await untilAborted(lookup(server, { all: true }), signal);
  return [4, 6].flatMap((version) => all.find(({ family }) => family === version) ?? []);
}

/** Asks until the server answers, and gives the text of each record. */
export async function askDns(
  { port, question }: DnsService,
  { address, family }: LookupAddress,
  signal: AbortSignal,
): Promise<string[]> {
  const id = randomInt(0x1_0000);
  const query = dnsPacket.encode({ type: "query", id, questions: [question] });
  const socket = createSocket(family === 6 ? "udp6" : "udp4");
  let resend: NodeJS.Timeout | undefined;
  try {
    // A connected socket hears no other sender, and is told when nothing listens.
    socket.connect(port, address);
    await once(socket, "connect", { signal });
    const send = (): void => socket.send(query, (error) => error && socket.emit("error", error));
    resend = setInterval(send, resendInterval);
    send();
    for await (const [message] of on(socket, "message", { signal })) {
      const reply: DecodedPacket = dnsPacket.decode(message);
      if (reply.id === id && reply.flag_qr) return (reply.answers ?? []).flatMap(textsOf);
    }
    return [];
  } finally {
    clearInterval(resend);
    socket.on("error", () => {}).close();
  }
}

function textsOf(answer: Answer): string[] {
  if (answer.type === "A" || answer.type === "AAAA") return [answer.data];
  return answer.type === "TXT" ? [answer.data].flat().map(String) : [];
}
