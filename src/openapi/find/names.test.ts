import { expect, it } from "vitest";
import { attributeName, plural, singular } from "./names.js";

it.each([
  ["maxAge", "max_age"],
  ["HTTPProxyURL", "http_proxy_url"],
  ["userIDs", "user_ids"],
  ["@odata.type", "odata_type"],
  ["größe é", "gro_e_e"],
  ["2fa", "_2fa"],
  ["名前", "value"],
  ["count", "count_value"],
  ["constructor", "constructor_value"],
])("calls the member %s %s", (wire, name) => expect(attributeName(wire, true)).toBe(name));

it.each([
  ["policies", "policy", "policies"],
  ["ip_addresses", "ip_address", "ip_addresses"],
  ["statuses", "status", "statuses"],
  ["databases", "database", "databases"],
  ["metadata", "metadata", "metadata_list"],
  ["dns", "dns", "dns_list"],
])("names the types of /%s %s and %s", (segment, one, many) =>
  expect([singular(segment), plural(singular(segment))]).toEqual([one, many]),
);
