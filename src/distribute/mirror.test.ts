import { expect, it } from "vitest";
import { folderWith } from "../bundle/fixtures/folders.js";
import { localAddress } from "./address.js";
import { addToMirror } from "./mirror.js";

it("lets jobs that share a mirror install at once, and still refuses other bytes", async () => {
  const race = async (...texts: string[]) => {
    const placement = { mirror: await folderWith(), address: localAddress("a"), version: "1.0.0" };
    return Promise.all(texts.map((text) => addToMirror(new Map([["main.cjs", text]]), placement)));
  };
  expect((await race("one", "one")).sort()).toEqual([false, true]);
  await expect(race("one", "two")).rejects.toThrow("already installed with other contents");
});
