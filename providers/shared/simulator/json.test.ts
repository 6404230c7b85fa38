import { expect, test } from "vitest";
import {
  at,
  booleanAt,
  listAt,
  numberAt,
  parseJson,
  recordAt,
  stringAt,
  stringMapAt,
  stringsAt,
} from "./json.js";

const reply = parseJson(
  '\ufeff{"items":[{"id":"a","size":0,"on":false}],"tags":["x",1],"labels":{"k":"v","n":1}}',
);

test("reads values by path", () => {
  expect(stringAt(reply, "items", 0, "id")).toBe("a");
  expect(numberAt(reply, "items", 0, "size")).toBe(0);
  expect(booleanAt(reply, "items", 0, "on")).toBe(false);
  expect(stringsAt(reply, "tags")).toEqual(["x"]);
  expect(stringMapAt(reply, "labels")).toEqual({ k: "v" });
});

test("anything absent, inherited or of another type reads as nothing", () => {
  expect(stringAt(reply, "items", 0, "size")).toBeUndefined();
  expect(recordAt(reply, "items")).toBeUndefined();
  expect(at(reply, "labels", "constructor")).toBeUndefined();
  expect(at(reply, "tags", "length")).toBeUndefined();
  expect(at(null, "a", 0)).toBeUndefined();
  expect(listAt(reply, "labels")).toEqual([]);
  expect(parseJson("<html>")).toBeUndefined();
});
