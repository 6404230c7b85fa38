// Keeps the kube-apiserver that the files of one run share. It runs in the test runner's own process.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { TestProject } from "vitest/node";
import type { launch } from "./launch.js";

declare module "vitest" {
  interface ProvidedContext {
    kubeHostPort: number;
  }
}

/**
 * Answers `/address`, starting the server at the first request, and `/turn`, which one client has at a time
 * for as long as it stays connected. Gives the function that stops both.
 */
export async function hostKubeApiserver(project: TestProject): Promise<() => Promise<void>> {
  let started: ReturnType<typeof launch> | undefined;
  let turns: Promise<unknown> = Promise.resolve();

  const host = createServer((request, response) => {
    if (request.url === "/turn") {
      const left = once(response, "close");
      turns = turns.then(() => response.flushHeaders()).then(() => left);
      return;
    }
    started ??= import("./launch.js").then(({ launch }) => launch(project.getProvidedContext().programs));
    started.then(
      (kube) => response.end(JSON.stringify(kube)),
      (error: unknown) => response.writeHead(500).end(String(error)),
    );
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  project.provide("kubeHostPort", (host.address() as AddressInfo).port);

  async function stopServer(): Promise<void> {
    const kube = await started?.catch(() => undefined);
    started = undefined;
    await kube?.stop();
  }
  project.onTestsRerun(stopServer);
  return () => {
    host.close().closeAllConnections();
    return stopServer();
  };
}
