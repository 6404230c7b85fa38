// Written against release 0.2.0, with what it adds for tests and for a provider's client. It must always compile, unedited.
import { isUnknown, type Plugin, provider, t } from "terrasmith";
import {
  assertNoSecrets,
  type FaultOptions,
  type FaultReport,
  type FaultSubject,
  type FaultTrial,
  harness,
  secretMarker,
  storedTexts,
  testFaults,
  workspace,
} from "terrasmith/testing";

declare class Client {
  protected socket: unknown;
  constructor(url: string, region: string | undefined);
  has(name: string): Promise<boolean>;
  add(name: string): Promise<void>;
  end(signal: AbortSignal): Promise<void>;
}

const settings = { url: t.string(), region: t.string().default("east") };
const acme = provider("acme", {
  schema: settings,
  allowUnknown: ["region"],
  configure: ({ config }) => new Client(config.url, isUnknown(config.region) ? undefined : config.region),
  close: ({ client, signal, log }) => client.end(signal).then(() => log.debug("Closed.")),
});

const schema = { name: t.string().replace(), size: t.integer().optional() };
const pool = acme.resource("pool", {
  schema,
  identity: ["name"],
  create: ({ plan, client }) => client.add(plan.name),
});
const plugin: Plugin<typeof settings, Client> = acme.plugin([pool]);

const faked = harness(plugin, { client: { add: async (name) => void name.length } });
const instance = faked.resource(pool);
await instance.verifyImport();
await instance.verifyImport({ id: "web", ignore: ["size"] });
await instance.verifyDestroy();
(await instance.moveFrom("old_pool", { id: "web" }, { provider: "corp/old", version: 1 })).name.trim();
await faked.close();

const subject: FaultSubject<typeof settings, typeof schema> = {
  url: ["http://127.0.0.1:1", "http://127.0.0.1:2"],
  config: (url) => ({ url }),
  env: (_url, tokenUrl) => ({ ACME_TOKEN_URL: tokenUrl }),
  create: { name: "web" },
  update: { name: "web", size: 2 },
  objects: async () => ["web"],
  check: (step) => step === "delete",
  importId: () => "web",
};
const trial: FaultTrial = { step: "create", kind: "kill", at: "first change", lasting: false };
const options: FaultOptions = {
  sample: 10,
  seed: 2,
  speed: 10,
  only: ({ at }, index) => at === index,
  without: ["cut-before", "cut-after", "truncate", "garble", "silence", "delay", "html", "ctrl-c"],
};
const report: FaultReport = await testFaults(plugin, pool, subject, options);
report.trials.map(({ kind }) => report.warnings.includes(kind));

await testFaults(
  plugin,
  pool,
  async () => ({
    create: { name: "web" },
    objects: () => [],
    intercept(decide: Parameters<NonNullable<FaultSubject["intercept"]>>[0]) {
      const { kind, onHit } = decide("GET /pools");
      if (kind === "none") onHit?.();
    },
    close() {},
  }),
  {
    only: [trial],
    without: ["throttle", "server-error", "gateway-timeout", "expired"],
    cli: { entry: "src/index.ts", command: "tofu" },
  },
);

const tf = await workspace({ providers: { acme: "release.zip" }, mirrors: [new URL("file:///mirror")] });
await tf.install({ acme: "src/index.ts" });
assertNoSecrets([secretMarker("token")], { log: tf.logs, warnings: tf.warnings, ...storedTexts(tf.dir) });
