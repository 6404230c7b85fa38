import fc from "fast-check";
import { expect, it } from "vitest";
import { clusterOptions } from "../../test/fixtures/cluster-options.js";
import { describeWithJudge, type Question } from "../../test/fixtures/config-judge.js";
import { conflicts, harmless } from "../../test/fixtures/conflicts.js";
import { operationLists, partialConfigs, writtenCases } from "../../test/fixtures/patches.js";
import { randomSeries, spellingsFor } from "../../test/fixtures/random-patches.js";
import { applyPatches, inlinePatches } from "../patches.js";
import { generateConfig } from "./generate/index.js";
import { normalize, parseConfig } from "./patch.js";
import { printYaml } from "./print-yaml.js";
import { PLACEHOLDER_SECRETS } from "./secrets.js";
import { mainShape, shapesByKind } from "./shapes/index.js";
import type { Shape } from "./shapes/shape.js";

const base = (format: number) =>
  printYaml(generateConfig("controlplane", { ...clusterOptions, format }, PLACEHOLDER_SECRETS));

function ours({ config, patches }: Question) {
  try {
    const given = parseConfig(config);
    return {
      output: printYaml(patches ? applyPatches(given, inlinePatches("p", patches)) : normalize(given), {
        lossy: true,
      }),
    };
  } catch (error) {
    return { error: error.message };
  }
}

/** Every field of a shape with its path, and a function that puts a value there. */
function fieldsOf(shape: Shape, prefix = "", wrap = (value: string) => value) {
  if (shape.kind === "list") return fieldsOf(shape.of, prefix, (value) => wrap(`[${value}]`));
  if (shape.kind === "map") return fieldsOf(shape.of, prefix, (value) => wrap(`{a: ${value}}`));
  if (shape.kind !== "section") return [{ path: prefix.slice(0, -1), shape, wrap }];
  return [
    ...(prefix ? [{ path: prefix.slice(0, -1), shape, wrap }] : []),
    ...Object.entries(shape.fields).flatMap(([name, field]) =>
      fieldsOf(field, `${prefix}${name}.`, (value) => wrap(`{${name}: ${value}}`)),
    ),
  ];
}

/** Talos's patcher gives up on these although the patch is sound, and this provider goes on. */
const GIVES_UP =
  /merge not possible|merge type mismatch|^panic: (reflect|cannot deep copy)|\.(crt|key)': lookup failed/;

describeWithJudge("against Talos 1.13", (judge) => {
  /** Asserts the same bytes or a refusal from both, and gives the number of cases with the same bytes. */
  function compare(questions: Question[]): number {
    const answers = judge(questions);
    const differences = questions.flatMap((question, index) => {
      const { output, error } = answers[index];
      if (GIVES_UP.test(error ?? "")) return [];
      const mine = ours(question);
      if (mine.output === output) return [];
      const [left, right] = [mine.output ?? mine.error, output ?? error].map((text) => text.split("\n"));
      const line = Math.max(0, left.findIndex((text, place) => text !== right[place]) - 1);
      const [here, talos] = [left, right].map((lines) => lines.slice(line, line + 3).join("\n"));
      return [{ asked: question.patches ?? question.config, here, talos }];
    });
    expect(differences.slice(0, 10)).toEqual([]);
    return answers.filter(({ output }) => output).length;
  }

  /** The kinds that Talos 1.13 has, with the paths of their fields there. */
  function kinds() {
    const all = [
      { header: "debug: true", shape: mainShape },
      ...[...shapesByKind].map(([kind, shape]) => ({ header: `apiVersion: v1alpha1, kind: ${kind}`, shape })),
    ];
    const answers = judge(all.map(({ header }) => ({ config: `{${header}}`, fields: true })));
    return all.map((kind, index) => ({ ...kind, paths: answers[index].fields })).filter(({ paths }) => paths);
  }

  const headed = (header: string, body: string) => `{${header}, ${body.slice(1)}`;
  const isHeader = (path: string) => /^(apiVersion|kind|name|debug)$/.test(path);

  it("knows every field of every kind, in the same order", () => {
    expect(kinds()).toHaveLength(45);
    for (const { shape, paths } of kinds()) {
      const known = fieldsOf(shape).map(({ path }) => path);
      expect(known.filter((path) => paths.includes(path))).toEqual(paths);
    }
  });

  it("reads, refuses and writes the scalars of every field alike", () => {
    const seen = new Set<Shape>();
    const questions = kinds().flatMap(({ header, shape, paths }) =>
      fieldsOf(shape)
        .filter(({ path }) => paths.includes(path) && !isHeader(path))
        .flatMap(({ shape: field, wrap }) => {
          // A few spellings tell one type from another, and the first field of each type gets them all.
          const spellings = seen.has(field)
            ? ["''", "0", "256", "65536", "-1", "false", "{}"]
            : spellingsFor(field);
          if (field.kind === "scalar") seen.add(field);
          return (
            (field.kind === "scalar" ? spellings : ["{}", "a"])
              // Talos 1.14 added it.
              .filter((word) => !/btrfs/i.test(word))
              .map((word) => ({ config: headed(header, wrap(word)) }))
          );
        }),
    );
    expect(compare(questions)).toBeGreaterThan(3000);
  });

  it("merges random series of patches into the same bytes", () => {
    const configs = [base(11), base(13)];
    const questions = kinds().flatMap(({ header, shape, paths }, kind) => {
      const named = paths.includes("name") ? `${header}, name: a` : header;
      const isKnown = (path: string) => paths.includes(path) && !isHeader(path);
      const numRuns = shape === mainShape ? 600 : Math.min(5 * paths.length, 120);
      return Array.from({ length: numRuns }, (_, index) => ({
        config: shape === mainShape ? configs[index % 2] : "debug: true",
        patches: randomSeries(shape, isKnown, 10_000 * kind + index).map((body) => headed(named, body)),
      }));
    });
    const alike = compare(questions.filter(({ patches }) => !/btrfs/i.test(patches.join())));
    expect(alike).toBeGreaterThan(0.7 * questions.length);
  });

  it("gives the same bytes for the listed patches", () => {
    const questions = [
      ...Object.values(partialConfigs).map((patches) => ({ config: base(13), patches: [patches].flat() })),
      ...Object.values(operationLists).map((patches) => ({ config: base(11), patches: [patches].flat() })),
    ];
    expect(compare(questions)).toBe(questions.length);
  });

  it("writes what the quick tests expect", () => {
    const cases = Object.values(writtenCases).filter(({ since }) => since === undefined);
    const answers = judge(cases.map(({ documents: [config, ...patches] }) => ({ config, patches })));
    expect(answers.map(({ output, error }) => output ?? error)).toEqual(cases.map(({ written }) => written));
  });

  it("refuses at plan only what a node refuses", () => {
    const refusals = (patches: string[]) =>
      judge(patches.map((patch) => ({ config: base(13), patches: [patch] }))).map(
        ({ error, invalid }) => error ?? invalid,
      );
    const [forStandIns] = refusals(["debug: true"]);
    expect(refusals(harmless)).toEqual(harmless.map(() => forStandIns));
    for (const refusal of refusals(conflicts.map(([patch]) => patch))) {
      expect(refusal).toMatch(/already|both|same time|must be set|conflicting documents/);
    }
  });

  it("spells any text and orders any keys alike, unless Talos could not read its own output", () => {
    const unit = fc.constantFrom(
      ..."0019xobe._-+:~#'\"\\  \n\n\t\r<=!&*?|y,[\u0085\u00a0é\0\x7f\uFEFF😀",
      ...["null", "true", ".inf", "---", "on", "2001-1-1", "a".repeat(127)],
    );
    const escaped = (text: string) =>
      `"${text.replace(/./gsu, (character) => `\\U${character.codePointAt(0).toString(16).padStart(8, "0")}`)}"`;
    const lines = fc.string({ unit: fc.constantFrom(" a", "  a", "a", "\t", "\n", "\n"), maxLength: 5 });
    const text = fc
      .oneof(fc.string({ unit, maxLength: 5 }), fc.string({ unit, maxLength: 3 }), lines)
      .map(escaped);
    const key = fc
      .string({ unit: fc.constantFrom(..."0019aB-._é"), minLength: 1, maxLength: 4 })
      .map(escaped);
    const configs = fc.oneof(
      text.map((value) => `machine: {token: ${value}}`),
      text.map((value) => `machine: {certSANs: [${value}], files: [{content: ${value}}]}`),
      text.map((value) => `machine: {pods: [{a: [[${value}]], b: {? ${value} : {c: d}}, ? ${value} : [e]}]}`),
      // A flag of nothing but white space is the one value that is spelled otherwise here.
      text
        .map((value) => `"a${value.slice(1)}`)
        .map((value) => `machine: {kubelet: {extraArgs: {a: ${value}}}}`),
      text
        .filter((value) => !value.includes("0a"))
        .map((value) => `machine: {kubelet: {extraArgs: {a: ${value}}}}`),
      fc
        .uniqueArray(key, { minLength: 2, maxLength: 2 })
        .map(([a, b]) => `machine: {env: {${a}: a, ${b}: b}}`),
    );
    const questions = fc.sample(configs, { seed: 1, numRuns: 4000 }).map((config) => ({ config }));
    const answers = judge(questions);
    expect(compare(questions.filter((_, index) => answers[index].readable))).toBeGreaterThan(3500);
    const mended = questions.filter((_, index) => answers[index].output && !answers[index].readable);
    expect(mended.length).toBeGreaterThan(10);
    const outputs = (asked: Question[]) => judge(asked).map(({ output }) => output);
    expect(outputs(mended.map((question) => ({ config: ours(question).output })))).toEqual(outputs(mended));
  });
});
