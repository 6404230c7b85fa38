// Whole Terraform commands, with the SDK's null provider against HashiCorp's.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { watchMemory } from "./memory.js";
import { compare } from "./pairs.js";
import type { Folder, Stage } from "./stage.js";

async function againstGo(
  stage: Stage,
  resources: number,
  pairs: number,
  work: (folder: Folder) => Promise<unknown>,
): Promise<string> {
  const [ours, go] = [await stage.folder("ours", resources), await stage.folder("go", resources)];
  return compare(
    pairs,
    () => work(ours),
    () => work(go),
  );
}

const plan = (folder: Folder): Promise<unknown> => folder.run(["plan"]);

export async function* benchOne(stage: Stage): AsyncGenerator<string> {
  yield `plan, 1 resource, against Go: ${await againstGo(stage, 1, 41, plan)}`;
  const folder = await stage.folder("ours", 1);
  const NODE_EXTRA_CA_CERTS = join(stage.root, "roots.pem");
  writeFileSync(NODE_EXTRA_CA_CERTS, rootCertificates.join("\n"));
  const cost = await compare(
    15,
    () => folder.run(["plan"], { NODE_EXTRA_CA_CERTS }),
    () => plan(folder),
  );
  yield `the same with ${rootCertificates.length} certificates in NODE_EXTRA_CA_CERTS, against without: ${cost}`;
}

export async function* benchMany(stage: Stage): AsyncGenerator<string> {
  yield `plan, 1,000 resources, against Go: ${await againstGo(stage, 1000, 7, plan)}`;
  const create = (folder: Folder): Promise<unknown> => {
    folder.forgetState();
    return folder.run(["apply", "-auto-approve"]);
  };
  yield `apply, 1,000 resources, against Go: ${await againstGo(stage, 1000, 3, create)}`;
  yield `refresh, 1,000 resources, against Go: ${await againstGo(stage, 1000, 7, (folder) => folder.run(["plan", "-refresh-only"]))}`;
}

export async function* benchMemory(stage: Stage): AsyncGenerator<string> {
  const memory = watchMemory(stage.root);
  for (const resources of [1, 1000, 10_000]) {
    const folder = await stage.folder("ours", resources);
    folder.forgetState();
    await folder.run(["plan"], memory.env);
    yield `peak memory, plan of ${resources.toLocaleString("en")}: ${memory.take()} MB`;
  }
}
