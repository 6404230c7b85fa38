import { t, Unknown } from "terrasmith";
import { expect, it } from "vitest";
import { setUp } from "./fixtures/set-up.js";

it("plans no change of what the plan hook keeps, as far as Terraform allows", async () => {
  const { thing } = setUp({
    schema: { text: t.string().optional(), revision: t.integer().computed() },
    create: () => ({ revision: 1 }),
    update: () => ({ revision: 2 }),
    plan: ({ keep }) => keep("text"),
  });
  await thing.apply({ text: "a" });
  expect(await thing.plan({ text: "A" })).toMatchObject({
    action: "none",
    planned: { text: "a", revision: 1 },
  });
  expect((await thing.plan({ text: Unknown })).action).toBe("update");
  expect((await thing.plan({})).action).toBe("update");
});
