import { expect, it } from "vitest";
import { LineSplitter } from "./line-splitter.js";

it("gives whole lines of each stream, however their bytes arrive", () => {
  const lines: string[] = [];
  const splitter = new LineSplitter((line, stream) => lines.push(`${stream} ${line}`));
  splitter.push("stderr", Buffer.from("unfin"));
  for (const byte of Buffer.from("café\r\n10%\r20%\n\nlast")) splitter.push("stdout", Buffer.of(byte));
  splitter.push("stderr", Buffer.from("ished\n"));
  splitter.flush();
  expect(lines).toEqual(["stdout café", "stdout 10%", "stdout 20%", "stderr unfinished", "stdout last"]);
});
