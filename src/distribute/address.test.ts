import { expect, it } from "vitest";
import { formatAddress, parseAddress } from "./address.js";

it.each([
  ["example.com:8443/team/thing", ["example.com:8443/team/thing"]],
  [
    " MayaraCloud/anthos\n",
    ["registry.terraform.io/mayaracloud/anthos", "registry.opentofu.org/mayaracloud/anthos"],
  ],
])("reads %j", (text, addresses) => {
  expect(parseAddress(text).map(formatAddress)).toEqual(addresses);
});

it.each(["", "talos", "a/b/c/d", "../a/b", "a/b_c", "a//b", "https://example.com/a/b"])(
  "refuses %j",
  (text) => {
    expect(() => parseAddress(text)).toThrow("Write NAMESPACE/TYPE or HOST/NAMESPACE/TYPE");
  },
);
