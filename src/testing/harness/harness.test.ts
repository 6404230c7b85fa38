import { expect, it, vi } from "vitest";
import { provider, t, Unknown } from "../../index.js";
import { harness } from "./harness.js";

it("sends nothing for an apply that Terraform would never make", async () => {
  const acme = provider("acme");
  const create = vi.fn();
  const pool = acme.resource("pool", { schema: { tags: t.list(t.string()) }, create });
  const instance = harness(acme.plugin([pool])).resource(pool);

  await expect(instance.apply({ tags: [Unknown] })).rejects.toThrow("Give Unknown to plan");
  expect(create).not.toHaveBeenCalled();
  const { state } = await instance.apply({ tags: ["a"] }, { atPlan: { tags: [Unknown] } });
  expect(state).toEqual({ tags: ["a"] });
});
