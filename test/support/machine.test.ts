import { expect, it, onTestFinished, vi } from "vitest";
import { unmetNeeds } from "./machine.js";

it("tells a user who is not root which tests are skipped, and what they need", () => {
  const getuid = vi.spyOn(process, "getuid").mockReturnValue(1000);
  onTestFinished(() => getuid.mockRestore());
  expect(unmetNeeds()).toEqual([expect.stringMatching(/enos's .* Run as root on Linux, with namespaces/)]);
});
