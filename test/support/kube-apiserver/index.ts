// Real Kubernetes API servers for tests. Starting one takes seconds, so a run shares one between its files.
import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { inject, onTestFinished } from "vitest";
import { clientOf, type KubeApiserver } from "./client.js";
import { launch } from "./launch.js";

export type { KubeApiserver };

async function askHost(path: string): Promise<IncomingMessage> {
  const request = get({ host: "127.0.0.1", port: inject("kubeHostPort"), path, agent: false });
  return (await once(request, "response"))[0];
}

/** The run's server. Other files use it too, so call `takeTurn` before changing what they could see. */
export async function sharedKubeApiserver(): Promise<KubeApiserver> {
  const reply = await askHost("/address");
  const body = await text(reply);
  if (reply.statusCode !== 200) throw new Error(body);
  return clientOf(JSON.parse(body));
}

/** Waits until no other test has its turn at the shared server, and keeps it until this test ends. */
export async function takeTurn(): Promise<void> {
  const turn = askHost("/turn");
  onTestFinished(async () => void (await turn).destroy());
  await turn;
}

/** A server of the caller's own, for a test that needs a second cluster, or users of its own `clientCa`. */
export async function startKubeApiserver(
  clientCa?: string,
): Promise<KubeApiserver & { stop(): Promise<void> }> {
  const started = await launch(inject("programs"), clientCa);
  return { ...clientOf(started), stop: started.stop };
}
