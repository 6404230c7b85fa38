// The faults that authors of Go providers meet most. Each apply also checks that a new plan is empty.
import { workspace } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeEachCli } from "../support/tools.js";

const address = "shapes_thing.a";
const thing = (body: string) => `resource "shapes_thing" "a" {\n${body}\n}\n`;

describeEachCli("values", (cli) => {
  async function open(name = "shapes", file = name) {
    const tf = await workspace({
      cli,
      providers: { [name]: new URL(`fixtures/${file}.ts`, import.meta.url) },
    });
    onTestFinished(() => tf.close());
    return tf;
  }

  it("keep their configured spelling and exact digits, whatever the service makes of them", async () => {
    const tf = await open();
    const body = (title: string) => `
      title = "${title}"
      policy = jsonencode({ b = 1, a = [true] })
      due = "2030-01-02T03:04:05+02:00"
      labels = {}
      ratio = 1 / 3
      huge = 123456789012345678901234567890
      pair = ["a", true]
      holes = ["a", null]
      anything = { list = tolist(["a"]), third = 1 / 3, none = tostring(null) }
      shaped = tomap({ host = "h" })
      single {}
      free_list { value = 1 }
      free_list { value = ["two"] }
      free_map "k" { value = { three = 3 } }`;
    const exact = 'output "exact" { value = [shapes_thing.a.ratio == 1 / 3, tostring(shapes_thing.a.huge)] }';
    await tf.apply(thing(body("Café")) + exact);
    expect(await tf.outputs()).toEqual({ exact: [true, "123456789012345678901234567890"] });
    expect(await tf.state(address)).toMatchObject({
      title: "Café",
      tags: null,
      labels: {},
      single: { on: true },
      group: { size: 1 },
    });
    expect(await tf.plan(thing(body("cafÉ")) + exact)).toEqual({});
    expect(tf.warnings).toEqual([]);
  });

  it("that are computed stay with their element when another is inserted in front", {
    tags: ["slow"],
  }, async () => {
    const tf = await open();
    const rules = (names: string[], port: number) =>
      thing(`
        tags = ${JSON.stringify(names)}
        ordered = [for name in ${JSON.stringify(names)} : { name = name }]
        keyed = [for name in ${JSON.stringify(names)} : { name = name, port = ${port} }]
        ${names.map((name) => `rule { name = "${name}" }\nnamed "${name}" { name = "${name}" }`).join("\n")}`);
    await tf.apply(rules(["b", "c"], 80));
    const before = await tf.state(address);
    await tf.apply(rules(["a", "b", "c"], 81));
    const after = await tf.state(address);
    expect(after.ordered.slice(1)).toEqual(before.ordered);
    expect(after.keyed.slice(1)).toEqual(before.keyed.map((item) => ({ ...item, port: 81 })));
    expect(after.rule).toEqual([{ name: "a", port: 443, serial: expect.any(Number) }, ...before.rule]);
    expect(after.named).toMatchObject(before.named);
  });

  it("may be unknown at plan: a whole dynamic block, a map's key, part of a dynamic value", {
    tags: ["slow"],
  }, async () => {
    const tf = await open();
    const config = (word: string) => `
      resource "terraform_data" "word" { input = "${word}" }
      locals { word = terraform_data.word.output }
      ${thing(`
        labels = { (local.word) = "v" }
        tags = ["fixed", local.word]
        anything = [1, local.word]
        shaped = { host = local.word }
        dynamic "rule" {
          for_each = split(",", local.word)
          content { name = rule.value }
        }
        dynamic "free_list" {
          for_each = split(",", local.word)
          content { value = free_list.value }
        }`)}`;
    await tf.apply(config("x,y"));
    expect(await tf.apply(config("fixed"))).toMatchObject({ [address]: "update" });
    expect(await tf.state(address)).toMatchObject({
      labels: { fixed: "v" },
      tags: ["fixed"],
      rule: [{ name: "fixed", port: 443 }],
    });
  });

  it("that a handler could not hold are refused on their path", async () => {
    const tf = await open();
    const error = await tf
      .plan(
        thing(
          'ratio = 9007199254740993\nshaped = { hots = "h" }\nkeyed = [{ name = "a" }, { name = "a", port = 1.5 }]',
        ),
      )
      .catch(String);
    expect(error).toContain("ratio is too large to be held exactly");
    expect(error).toContain("shaped.hots is not expected here; the choices are host, port");
    expect(error).toContain("keyed[1].port must be a whole number");
  });

  it("are never reached when the schema is wrong", { tags: ["slow"] }, async () => {
    const tf = await open("wrong", "wrong-schema");
    await tf.write('resource "wrong_thing" "a" {}');
    const text = (await tf.run(["validate", "-no-color"])).stderr.replace(/\s+/g, " ");
    expect(text).toContain("resource wrong_thing: count is a name that Terraform reserves");
    expect(text).toContain(
      "resource wrong_thing: disk.size has a default that is not acceptable: it must be at least 1",
    );
  });
});
