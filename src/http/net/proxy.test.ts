import fc from "fast-check";
import { expect, test } from "vitest";
import { proxyFromEnvironment } from "./proxy.js";

const proxied = (url, NO_PROXY = "") =>
  proxyFromEnvironment(new URL(url), { HTTPS_PROXY: "proxy:3128", NO_PROXY }) !== undefined;

test("each scheme has its own variable, in either case", () => {
  const env = { HTTPS_PROXY: " http://upper:1\n", https_proxy: "http://lower:1", http_proxy: "plain:2" };
  expect(proxyFromEnvironment(new URL("https://a.example"), env).href).toBe("http://upper:1/");
  expect(proxyFromEnvironment(new URL("wss://a.example"), env).href).toBe("http://upper:1/");
  expect(proxyFromEnvironment(new URL("http://a.example"), env).href).toBe("http://plain:2/");
  expect(proxyFromEnvironment(new URL("https://a.example"), { HTTP_PROXY: "plain:2" })).toBeUndefined();
});

test.each([
  ["https://localhost:6443", "", false],
  ["https://127.0.0.9", "", false],
  ["https://[::1]", "", false],
  ["https://a.example", "*", false],
  ["https://a.example", "b.example, A.Example", false],
  ["https://x.a.example", "a.example", false],
  ["https://xa.example", "a.example", true],
  ["https://x.a.example", "*.a.example", false],
  ["https://a.example", ".a.example", true],
  ["https://a.example", "a.example:443", false],
  ["https://a.example:8443", "a.example:443", true],
  ["https://10.1.2.3", "10.0.0.0/8", false],
  ["https://11.1.2.3", "10.0.0.0/8,1.2.3", true],
  ["https://[fd00::5]", "fd00::/8", false],
  ["https://[fd00::5]", "fd00:0::5", false],
  ["https://[fd00::5]:50000", "[fd00::5]:50000", false],
])("%s with NO_PROXY=%s is proxied: %s", (url, exceptions, expected) => {
  expect(proxied(url, exceptions)).toBe(expected);
});

test("an unusable proxy is refused without quoting it", () => {
  expect(() =>
    proxyFromEnvironment(new URL("https://a.example"), { HTTPS_PROXY: "ftp://me:secret@proxy" }),
  ).toThrow(
    /^HTTPS_PROXY must be an http:\/\/, https:\/\/ or socks5:\/\/ URL, such as http:\/\/proxy.example:3128.$/,
  );
});

test("a malformed exception is passed over", () => {
  const piece = fc.constantFrom("10.0.0.0", "fd00::", "/", "8", "999", ":", "[", "]", "%", "eth0", ".", ",");
  fc.assert(
    fc.property(
      fc.string({ unit: piece }),
      (text) => proxied("https://192.0.2.1", text) && proxied("https://[2001:db8::1]", text),
    ),
    { seed: 1, numRuns: 1000 },
  );
});
