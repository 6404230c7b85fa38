// What a provider's first request on plain HTTP adds to a whole `terraform plan`, with all that it loads.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { compare } from "../pairs.js";
import type { Stage } from "../stage.js";

// In a process of its own, as a service would be.
const serverProgram = `
  const server = require("node:http").createServer((_request, response) => response.end('{"text":"hello"}'));
  server.listen(0, "127.0.0.1", () => process.stdout.write(String(server.address().port)));`;

export async function* benchFirstRequest(stage: Stage): AsyncGenerator<string> {
  const server = spawn(process.execPath, ["-e", serverProgram], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [port] = await once(server.stdout, "data");
    const planWith = async (name: string): Promise<() => Promise<unknown>> => {
      await stage.install(name, new URL(`${name}.ts`, import.meta.url));
      const { run } = await stage.configuration(
        name,
        `terraform {
          required_providers {
            ${name} = { source = "localhost/terrasmith/${name}" }
          }
        }
        provider "${name}" { url = "http://127.0.0.1:${port}" }
        data "${name}_greeting" "a" {}`,
      );
      return () => run(["plan"]);
    };
    const silent = await planWith("silent");
    yield `plan with one request by terrasmith/http, against none: ${await compare(61, await planWith("client"), silent)}`;
    yield `plan with one request by fetch, against none: ${await compare(21, await planWith("fetch"), silent)}`;
  } finally {
    server.kill();
  }
}
