import fc from "fast-check";
import { describe, expect, inject, it } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { clusterOptions } from "../../test/fixtures/cluster-options.js";
import { operationLists, partialConfigs, refused, writtenCases } from "../../test/fixtures/patches.js";
import { parsed, talosctlFolder } from "../../test/fixtures/talosctl.js";
import { generateConfig } from "./generate/index.js";
import { applyPatch, parseConfig } from "./patch.js";
import { printYaml } from "./print-yaml.js";
import { PLACEHOLDER_SECRETS } from "./secrets.js";

const base = (format: number) =>
  printYaml(generateConfig("controlplane", { ...clusterOptions, format }, PLACEHOLDER_SECRETS));
const ours = (config: string, patches: string | string[]) =>
  printYaml([patches].flat().reduce(applyPatch, parseConfig(config)));

describeWith(["talosctl"], "applyPatch against talosctl machineconfig patch", (program) => {
  const talosctl = talosctlFolder(program);
  const theirs = (config: string, patches: string | string[]) => {
    talosctl.write("config.yaml", config);
    return talosctl.run(
      "machineconfig",
      "patch",
      "config.yaml",
      ...[patches].flat().map((patch) => `--patch=${patch}`),
    );
  };

  for (const [title, format, cases] of [
    ["merges", 12, partialConfigs],
    ["applies RFC 6902:", 11, operationLists],
  ]) {
    for (const [name, patches] of Object.entries(cases)) {
      // The quick run keeps those that no other quick test covers.
      const tags = /deleted (key$|element)|VLANs|embedded|list positions|move/.test(name) ? [] : ["slow"];
      it(`${title} ${name}`, { tags }, async () => {
        expect(parsed(ours(base(format), patches))).toEqual(parsed(await theirs(base(format), patches)));
      });
    }
  }

  it.each(refused)("talosctl refuses %j", { tags: ["slow"] }, async (patch) => {
    await expect(theirs(base(11), patch)).rejects.toThrow("talosctl failed");
  });

  it("refuses RFC 6902 for several documents", async () => {
    const patch = "[{op: remove, path: /debug}]";
    expect(() => ours(base(12), patch)).toThrow("not supported for a multi-document machine configuration");
    await expect(theirs(base(12), patch)).rejects.toThrow("not supported for multi-document");
  });

  it("writes any text so that Talos reads the same text", { tags: ["slow"] }, async () => {
    const unit = fc.constantFrom(
      ..."01789xXobeE._-+:~#'\"\\ \n\t\r<=!&*y\u0085\u2028é\0\x7f\uFEFF",
      "null",
      "true",
      ".inf",
      "---",
    );
    const values = fc.sample(fc.string({ unit, maxLength: 5 }), { seed: 5, numRuns: 3000 });
    const env = Object.fromEntries(values.map((value, index) => [`k${index}`, value]));
    const config = printYaml([{ version: "v1alpha1", machine: { env } }]);
    expect(parsed(config)[0].machine.env).toEqual(env);
    // talosctl prints the same for our YAML as for JSON in which every character is escaped.
    const escaped = (text: string) =>
      text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const members = values.map((value, index) => `"k${index}": "${escaped(value)}"`);
    const json = `{"version": "v1alpha1", "machine": {"env": {${members.join(", ")}}}}`;
    expect(await theirs(config, "debug: true")).toBe(await theirs(json, "debug: true"));
  });
});

it.each(Object.entries(writtenCases))(
  "writes Talos's bytes: %s",
  (_, { documents: [config, ...patches], written }) => {
    expect(ours(config, patches)).toBe(written);
  },
);

describe("applyPatch", () => {
  it.each(refused)("refuses %j", (patch, reason) => {
    expect(() => ours(base(11), patch)).toThrow(reason);
  });

  const clean =
    "machine:\n  files:\n    - content: |\n        a\n        b\n---\napiVersion: v1alpha1\nkind: HostnameConfig\nauto: off\n";

  it.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["a byte order mark", `\uFEFF${clean}`],
    ["heredoc indentation", clean.replace(/^(?=.)/gm, "    ")],
    ["indentation by tabs and a comment at the margin", `# note\n${clean.replace(/^(?=.)/gm, "\t")}`],
    ["blank lines and document markers", `\n---\n${clean}\n\n---\n`],
    ["no final newline", clean.trimEnd()],
  ])("gives the same result with %s", (_, patch) => {
    expect(ours(base(12), patch)).toBe(ours(base(12), clean));
  });

  it("takes a document twice in a patch, as Talos 1.14 does, but not in a configuration", () => {
    const twice = "debug: false\n---\ndebug: true";
    expect(ours(base(12), twice)).toBe(ours(base(12), "debug: true"));
    expect(() => parseConfig(twice)).toThrow("it has two v1alpha1 documents");
  });

  it("deletes a document and adds it again, and deletes beside a second main document", () => {
    const hostname = "apiVersion: v1alpha1\nkind: HostnameConfig\n";
    expect(parsed(ours(base(12), `${hostname}$patch: delete\n---\n${hostname}hostname: a`)).at(-1)).toEqual({
      apiVersion: "v1alpha1",
      kind: "HostnameConfig",
      hostname: "a",
    });
    const [{ cluster }] = parsed(
      ours(base(12), "cluster: {proxy: {mode: ipvs}}\n---\ncluster: {proxy: {$patch: delete}}"),
    );
    expect(cluster.proxy).toEqual({ mode: "ipvs" });
  });

  it("passes over the deletion of a document that is not there, as Talos 1.14 does", () => {
    expect(ours(base(11), "{apiVersion: v1alpha1, kind: HostnameConfig, $patch: delete}")).toBe(base(11));
  });

  it.each(["  a\n  b\n", "\n  a\n"])(
    "keeps the indentation of %j, unless it must lose it as Talos does",
    (content) => {
      const config = [{ machine: { files: [{ content }] } }];
      const readBack = (options) => parsed(printYaml(config, options))[0].machine.files[0].content;
      expect(readBack({})).toBe(content);
      expect(readBack({ lossy: true })).toBe(content.replaceAll("  ", ""));
    },
  );

  it("writes cluster.controlPlane as null only before the 1.14 format", () => {
    expect(ours("debug: true", "cluster: {id: a}")).toContain("controlPlane: null");
    expect(ours(base(14), "debug: true")).not.toContain("controlPlane:");
  });

  it("quotes a text that Talos would write so that it cannot read it", () => {
    expect(ours("debug: true", String.raw`machine: {files: [{content: " a\nb"}]}`)).toContain(
      String.raw`content: " a\nb"`,
    );
  });

  it.each([
    ["{kind: LinkConfig, name: a, adresses: []}", "Talos has no setting LinkConfig.adresses"],
    [
      "{kind: LinkConfig, name: a, mtu: '1500'}",
      "LinkConfig.mtu must be a whole number from 0 to 4294967295",
    ],
    [
      "{kind: LinkConfig, addresses: [{address: 10.0.0.1}]}",
      "addresses[0].address must be an IP address with a prefix",
    ],
    ["{kind: BondConfig, bondMode: lacp}", "BondConfig.bondMode must be one of balance-rr, active-backup"],
    ["{kind: KubeletConfig, extraConfig: {}}", "The settings there are apiVersion, kind, image, config"],
  ])("refuses %s", (patch, reason) => {
    expect(() => ours(base(12), patch.replace("{", "{apiVersion: v1alpha1, "))).toThrow(reason);
  });

  it("passes over a patch that holds nothing", () => {
    expect(ours(base(12), ["", "# none\n", "null\n...\n"])).toBe(base(12));
  });

  it("keeps the spelling of values in a kind that it does not know", () => {
    expect(ours(base(12), "{apiVersion: v1alpha1, kind: Later, a: 1.10, b: '1.10', c: 0644}")).toContain(
      'a: 1.10\nb: "1.10"\nc: 0644\n',
    );
  });

  it("treats the names of object internals as plain keys", () => {
    const [{ machine }] = parsed(
      ours(base(11), ["machine: {env: {__proto__: a}}", "machine: {env: {constructor: b}}"]),
    );
    expect(Object.entries(machine.env)).toEqual([
      ["__proto__", "a"],
      ["constructor", "b"],
    ]);
    expect(() => ours(base(11), "[{op: add, path: /__proto__/a, value: 1}]")).toThrow(
      "nothing at /__proto__",
    );
  });

  it("ends any patch with a configuration or an explanation", () => {
    const words = [
      "machine",
      "cluster",
      "env",
      "certSANs",
      "network",
      "interfaces",
      "kind",
      "apiVersion",
      "$patch",
      "delete",
      "op",
      "add",
      "move",
      "from",
      "path",
      "value",
      "/machine",
      "/",
    ];
    const word = fc.constantFrom(...words);
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 4 },
        word,
        fc.constantFrom(null, 0, true),
        fc.array(tie("tree"), { maxLength: 2 }),
        fc.dictionary(word, tie("tree"), { maxKeys: 3 }),
      ),
    }));
    const config = parseConfig(base(11));
    fc.assert(
      fc.property(
        fc.oneof(
          tree.map((value) => JSON.stringify(value)),
          fc.string(),
        ),
        (patch) => {
          let result: string;
          try {
            result = printYaml(applyPatch(config, patch));
          } catch (error) {
            return error.constructor === Error;
          }
          return parseConfig(result).length > 0;
        },
      ),
      { seed: 1, numRuns: inject("quick") ? 200 : 1000 },
    );
  });
});
