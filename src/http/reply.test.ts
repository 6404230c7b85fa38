import { expect, test } from "vitest";
import { parseJson } from "./json.js";
import { describeReply, retryAfterOf } from "./reply.js";

test.each([
  ["45", 45_000],
  ["120", 60_000],
  ["99999999999999999999", 60_000],
  ["0", 0],
  ["Thu, 01 Jan 2026 00:00:30 GMT", 30_000],
  ["Wed, 31 Dec 2025 00:00:00 GMT", 0],
  ["-1", undefined],
  ["1.5", undefined],
  ["", undefined],
])("Retry-After: %s", (header, milliseconds) => {
  expect(retryAfterOf({ headers: { "retry-after": header, date: "Thu, 01 Jan 2026 00:00:00 GMT" } })).toBe(
    milliseconds,
  );
});

test.each([
  [502, "<html><title>Bad gateway</title>", '502 Bad Gateway, an HTML page titled "Bad gateway"'],
  [403, "<title>Blocked /a?key=secret</title>", "403 Forbidden, an HTML page"],
  [200, "token=secret", "200 OK, with a body that is not JSON"],
  [200, '{"token":"secret"}', "200 OK, with JSON of an unexpected shape"],
  [599, "", "599, with an empty body"],
])("describes a %s reply without quoting it", (status, body, description) => {
  expect(describeReply({ status, headers: {}, text: body, json: parseJson(body) })).toBe(description);
});
