import { expect, test } from "vitest";
import { membershipName } from "../../test/fixtures/configurations.js";
import { simulated } from "../../test/fixtures/simulated.js";

test("a membership with subresources stays whole, until force_destroy is applied", async () => {
  const { hub, here, membership, membershipValues, contents, inHub } = await simulated();
  const resource = membership();
  await resource.apply(membershipValues());
  hub.state.subresources.add(`${membershipName}/bindings/team`);
  const uids = () => contents().map((key) => here.store.objects.get(key).metadata.uid);
  const before = uids();

  await expect(resource.destroy()).rejects.toThrow(/still registered.*force_destroy = true.*bindings\/team/s);
  expect([uids(), hub.state.subresources.size]).toEqual([before, 1]);
  expect((await resource.plan(membershipValues())).action).toBe("none");

  await resource.apply(membershipValues({ force_destroy: true }));
  await resource.destroy();
  expect([contents(), inHub(), hub.state.subresources.size]).toEqual([[], undefined, 0]);
});

test.each(["destroy", "apply"])(
  "a destroy that stops after the Hub is mended by the next %s",
  async (step) => {
    const { faults, membership, membershipValues, contents, inHub } = await simulated();
    const resource = membership();
    await resource.apply(membershipValues());
    faults.inject({ kind: "expired", match: /^DELETE .*customresourcedefinitions/, lasting: true });
    await expect(resource.destroy()).rejects.toThrow("could not delete CustomResourceDefinition");
    faults.lift();
    expect([inHub(), (await resource.refresh()).status]).toEqual([
      undefined,
      "the last destroy did not finish",
    ]);

    await resource[step](membershipValues());
    expect([contents().length, inHub()?.state.code]).toEqual(
      step === "apply" ? [2, "READY"] : [0, undefined],
    );
  },
);
