import { createSocket } from "node:dgram";
import { once } from "node:events";
import dnsPacket from "dns-packet";
import { Unknown } from "terrasmith";
import { assertNoSecrets, harness, secretMarker, useClock } from "terrasmith/testing";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { defaultServices, parseService } from "../api/public-ip/service.js";
import plugin from "../index.js";
import { servePublicIp } from "../simulator/public-ip.js";
import { environment } from "./environment.js";

afterEach(() => vi.unstubAllEnvs());

async function web(address?: string) {
  const server = await servePublicIp(address);
  onTestFinished(server.close);
  return server;
}

/** A name server that gives `answer(question, count)` as its records, or stays silent if that is undefined. */
async function nameServer(answer) {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  onTestFinished(() => void socket.close());
  let count = 0;
  socket.on("message", (message, { port, address }) => {
    const { id, questions } = dnsPacket.decode(message);
    const answers = answer(questions[0], ++count)?.map((data) => ({ ...questions[0], data }));
    if (answers) socket.send(dnsPacket.encode({ type: "response", id, questions, answers }), port, address);
  });
  return `dns://127.0.0.1:${socket.address().port}`;
}

/** Has every time limit pass fifty times sooner. */
function hurry(): void {
  const after = (milliseconds, callback) => {
    const timer = setTimeout(callback, milliseconds / 50);
    return () => clearTimeout(timer);
  };
  onTestFinished(useClock({ pause: after, limit: after }));
}

const read = (services?: string[]) => harness(plugin).read(environment, { services });

it("joins what every service says, in one order and one spelling", async () => {
  const dns = await nameServer(
    ({ name, type, class: group }) =>
      ({
        "me.test A IN": ["203.0.113.9"],
        "me.test AAAA IN": ["2001:db8::1"],
        "me.test TXT IN": ["edns0-client-subnet 192.0.2.0/24", "2001:DB8:0::1"],
        "who.test TXT CH": ["::ffff:198.51.100.4"],
      })[`${name} ${type} ${group}`],
  );
  const queries = ["me.test", "me.test.?type=aaaa", "me.test?type=TXT", "who.test?type=TXT;class=CH"];
  expect(await read([...queries.map((query) => `${dns}/${query}`), ` ${(await web()).url}\n`])).toMatchObject(
    {
      id: "static",
      public_ip_address: "198.51.100.4",
      public_ip_addresses: ["198.51.100.4", "203.0.113.7", "203.0.113.9", "2001:db8::1"],
      public_ipv4_addresses: ["198.51.100.4", "203.0.113.7", "203.0.113.9"],
      public_ipv6_addresses: ["2001:db8::1"],
    },
  );
});

it("gives null, as the origin does, for an IP version that this machine lacks", async () => {
  expect((await read([(await web()).url])).public_ipv6_addresses ?? null).toBeNull();
  expect((await read([(await web("2001:db8::2")).url])).public_ipv4_addresses ?? null).toBeNull();
});

it("asks again when a datagram is lost", async () => {
  const dns = await nameServer((_question, count) => (count > 1 ? ["203.0.113.9"] : undefined));
  expect((await read([`${dns}/me.test`])).public_ip_address).toBe("203.0.113.9");
});

it("needs only one service to answer", async () => {
  const services = [
    `${await nameServer(() => undefined)}/me.test`,
    (await web("<html>")).url,
    (await web()).url,
  ];
  expect((await read(services)).public_ip_addresses).toEqual(["203.0.113.7"]);
});

it("says what became of each service when none answers, and shows no password", async () => {
  const password = secretMarker("password");
  const portal = (await web("Please sign in")).url;
  const failing = read([
    portal.replace("//", `//user:${encodeURIComponent(password)}@`),
    `${await nameServer(() => [])}/me.test`,
  ]);
  const error = await failing.catch(String);
  expect(error).toContain(`${portal}/: its answer holds no IP address`);
  expect(error).toContain("/me.test: its answer holds no IP address");
  assertNoSecrets([password], { error });
});

it("gives up on a silent service", async () => {
  const silent = await nameServer(() => undefined);
  hurry();
  await expect(read([`${silent}/me.test`])).rejects.toThrow("/me.test: it did not answer in time");
});

it("takes its services from the variable, unless they are configured", async () => {
  const [first, second, own] = await Promise.all([web("192.0.2.1"), web("192.0.2.2"), web("192.0.2.3")]);
  vi.stubEnv("ENOS_PUBLIC_IP_SERVICES", `${first.url}, ${second.url}\r\n`);
  expect((await read()).public_ip_addresses).toEqual(["192.0.2.1", "192.0.2.2"]);
  expect((await read([own.url])).public_ip_addresses).toEqual(["192.0.2.3"]);
  expect(first.requests).toHaveLength(1);

  vi.stubEnv("ENOS_PUBLIC_IP_SERVICES", `${first.url} 127.0.0.1`);
  await expect(read()).rejects.toThrow("Entry 2 of ENOS_PUBLIC_IP_SERVICES must be");
});

it.each(["127.0.0.1", "dns://127.0.0.1", "dns://127.0.0.1/a?type=MX", "ftp://127.0.0.1/a"])(
  "refuses %s",
  (text) => expect(read([text])).rejects.toThrow(/services\[0\].*must be an http/s),
);

it("is read while the provider's transport is unknown", async () => {
  const h = harness(plugin, { config: { transport: Unknown } });
  expect((await h.read(environment, { services: [(await web()).url] })).public_ip_address).toBe(
    "203.0.113.7",
  );
});

it("can parse each default service", () => {
  expect(defaultServices.map(parseService)).not.toContain(undefined);
  expect(parseService(defaultServices[3])).toMatchObject({
    port: 53,
    question: { type: "TXT", class: "CH" },
  });
});
