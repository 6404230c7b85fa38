import { createHash } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { assertNoSecrets, harness, secretMarker } from "terrasmith/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { describeSlowWith } from "../../../test/support/tools.js";
import { listen } from "../../shared/simulator/listen.js";
import plugin from "../index.js";
import { scratchFolder } from "../test/fixtures/harness.js";
import { canHost, type Host } from "../test/fixtures/host.js";
import { describeOnHost, hostForTest, zipOf } from "../test/fixtures/hosts.js";
import { bundleInstall } from "./bundle-install.js";

const sha256 = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");
const has = (program: string) => existsSync(`/usr/bin/${program}`);
const without = (host: Host, ...programs: string[]) =>
  host.run(programs.map((name) => `rm -f /usr/bin/${name} /usr/local/bin/${name} /bin/${name}`).join("\n"));

function saved(name: string, bytes: Buffer): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes);
  return path;
}

/** Each file with its mode, owner and text, and whatever an install left behind. */
const listing = (host: Host, folder = "/opt/app") =>
  host.run(
    `cd '${folder}'; find . -name '.enos*' -print -o -type f -printf '%p %m %u ' -exec cat {} ';' -printf '\\n' | sort`,
  );

async function serve(answer) {
  const requests: { url?: string; authorization?: string }[] = [];
  const server = await listen(
    createServer(({ url, headers: { authorization } }, response) => {
      requests.push({ url, authorization });
      const [status, body, headers] = answer(url, authorization, requests.length);
      response.writeHead(status, headers).end(body);
    }),
  );
  onTestFinished(server.close);
  return { url: `http://127.0.0.1:${server.port}`, requests };
}

describeOnHost.each(["unzip", "python3"].filter(has))("a zip, unpacked with %s", (tool) => {
  const tags = tool === "unzip" ? [] : ["slow"];

  async function installed() {
    const { host, h } = await hostForTest();
    if (tool !== "unzip") without(host, "unzip");
    const bundle = h.resource(bundleInstall);
    const install = (files, destination = "/opt/app") =>
      bundle.apply({ destination, path: saved("App.ZIP", zipOf(files)) });
    const { state } = await install({ app: "one", "lib/a b": "one" });
    return { host, install, state };
  }

  it("is installed for root, and upgraded while it runs, beside what else is there", { tags }, async () => {
    const { host, install, state } = await installed();
    expect(state).toMatchObject({ getter: "copy", installer: "zip", name: "App.ZIP" });
    host.run("cd /opt/app; printf mine >lib/own; cp /bin/sleep app; ./app 600 >/dev/null 2>&1 &");
    await install({ app: "two", "lib/.new": "two", "-rf/$(x)'*": "two" }, "/opt/app/");
    expect(listing(host).split("\n")).toEqual([
      "./-rf/$(x)'* 755 root two",
      "./app 755 root two",
      "./lib/.new 755 root two",
      "./lib/a b 755 root one",
      "./lib/own 644 root mine",
    ]);
  });

  it("writes nothing outside its destination, and changes nothing when it is refused", { tags }, async () => {
    const { host, install } = await installed();
    host.run("mkdir /opt/other; ln -s /opt/other /opt/app/linked");
    const before = listing(host);
    const link = [Buffer.from("/opt/other"), { os: 3, attrs: 0o120777 * 0x10000 }];
    const cases = [
      [{ "../escaped": "x" }, "leads outside the destination"],
      [{ "lib/../../escaped": "x" }, "leads outside the destination"],
      [{ "/opt/escaped": "x" }, "leads outside the destination"],
      [{ link }, "is a link or a special file"],
      [{ link, "link/escaped": "x" }, "The zip was not installed"],
      [{ "linked/escaped": "x" }, "is a file or a link, where the zip has a folder"],
      [{ lib: "x" }, "is a folder, where the zip has a file"],
    ];
    for (const [files, problem] of cases)
      await expect(install({ app: "two", ...files })).rejects.toThrow(problem);
    expect([listing(host), host.run("ls /opt/other"), host.read("/opt/escaped")]).toEqual([
      before,
      "",
      undefined,
    ]);
  });

  it("leaves the old files whole if it is damaged, or fails halfway into place", { tags }, async () => {
    const { host, install } = await installed();
    const before = listing(host);
    const damaged = zipOf({ app: "two", z: [Buffer.from("intact"), { level: 0 }] });
    damaged.write("broken", damaged.indexOf("intact"));
    const h = harness(plugin, { config: { transport: { ssh: host.transport } } });
    for (const bytes of [damaged, damaged.subarray(0, 60)]) {
      const config = { destination: "/opt/app", path: saved("app.zip", bytes) };
      await expect(h.resource(bundleInstall).apply(config)).rejects.toThrow("The zip was not installed");
    }
    host.run("mkdir /opt/app/z; mount -t tmpfs -o ro tmpfs /opt/app/z");
    const files = { added: "two", app: "two", "lib/a b": "two", "new/file": "two", "z/last": "two" };
    await expect(install(files)).rejects.toThrow("Read-only file system");
    expect(listing(host)).toBe(before);
  });
});

describeOnHost("enos_bundle_install", () => {
  const zip = zipOf({ app: "released" });

  it("installs into a home folder without sudo, and names a tool that is missing", async () => {
    const { host, h } = await hostForTest();
    host.write("/etc/host/no-sudo", "");
    const config = { destination: "~/my bin", path: saved("app.zip", zip) };
    await h.resource(bundleInstall).apply(config);
    expect(listing(host, "/home/tester/my bin")).toBe("./app 755 tester released");

    without(host, "unzip", "python3", "rpm");
    await expect(h.resource(bundleInstall).apply(config)).rejects.toThrow("needs unzip or python3");
    await expect(h.resource(bundleInstall).apply({ path: saved("a.rpm", zip) })).rejects.toThrow("needs rpm");
    await expect(h.resource(bundleInstall).apply({ path: "absent.deb" })).rejects.toThrow(
      /Could not read.*Attribute: path/s,
    );
  });

  it.each(["curl", "wget"].filter(has))("downloads a release with %s, and verifies it", async (tool) => {
    const name = `vault_1.2.3+ent_linux_${process.arch.replace("x64", "amd64")}.zip`;
    let served = zipOf({ app: "tampered" });
    const site = await serve((url) => {
      if (url === `/vault/1.2.3+ent/${name}`) return [200, served];
      const sums = `${"0".repeat(64)}  ${name}.sbom\r\n${sha256(zip)}  ${name}\r\n`;
      return url === "/vault/1.2.3+ent/vault_1.2.3+ent_SHA256SUMS" ? [200, sums] : [404];
    });
    const { host, h } = await hostForTest({ releases_url: `${site.url}/` });
    if (tool !== "curl") without(host, "curl");
    const install = (edition) =>
      h
        .resource(bundleInstall)
        .apply({ destination: "/opt/app", release: { product: "Vault", version: "1.2.3\n", edition } });

    await expect(install("ent")).rejects.toThrow(
      `SHA-256 is ${sha256(served)}, which is not the expected one`,
    );
    await expect(install("ce")).rejects.toThrow(
      /checksums of vault 1.2.3\..*Check the product, version and edition/s,
    );
    expect(host.read("/opt/app/app")).toBeUndefined();
    served = zip;
    expect((await install("ENT")).state).toMatchObject({ getter: "releases", name });
    expect(listing(host)).toBe("./app 755 root released");
  });

  it.runIf(has("curl"))("signs in to Artifactory, and shows its token to no one else", async () => {
    const token = `${secretMarker("token")}"\\'`;
    const store = await serve(() => [200, zip]);
    const server = await serve((_url, authorization, count) => {
      if (![`Bearer ${token}`, `Basic ${btoa(`me:${token}`)}`].includes(authorization)) return [401];
      return count === 1 ? [503] : [302, "", { location: store.url.replace("127.0.0.1", "localhost") }];
    });
    const { host, h } = await hostForTest();
    host.write(
      "/usr/local/bin/curl",
      '#!/bin/sh\necho "$*" >>/tmp/arguments\nexec /usr/bin/curl "$@"',
      "755",
    );
    const url = `${server.url}/repo/app%2B[1].zip?build=1`;
    const install = (more) =>
      h.resource(bundleInstall).apply({
        destination: "/opt/app",
        artifactory: { url, sha256: sha256(zip).toUpperCase(), token, ...more },
      });

    expect((await install({ token: `${token}\n` })).state).toMatchObject({
      getter: "artifactory",
      name: "app+[1].zip",
    });
    await install({ username: "me" });
    const error = await install({ username: "other" }).catch(String);
    expect(error).toContain("Check the username and token");
    expect(server.requests).toHaveLength(4);
    expect(store.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
    assertNoSecrets([token], {
      error,
      arguments: host.read("/tmp/arguments"),
      sudo: host.read("/run/sudo.log"),
    });
  });

  it.runIf(has("apt-get"))(
    "installs a deb, and keeps it when the next lacks a dependency",
    { tags: ["slow"] },
    async () => {
      const { host, h } = await hostForTest();
      const deb = (version: string, depends: string) => {
        const control = `Package: enos-app\nVersion: ${version}\nArchitecture: all\nMaintainer: t\nDescription: t\nDepends: ${depends}\n`;
        host.write("/run/deb/DEBIAN/control", control);
        host.write("/run/deb/opt/app/app", version);
        const built = host.run("dpkg-deb -b /run/deb /run/app.deb >/dev/null; base64 /run/app.deb");
        return { path: saved(`app_${version}.deb`, Buffer.from(built, "base64")) };
      };
      const bundle = h.resource(bundleInstall);
      expect((await bundle.apply(deb("2", "dpkg"))).state.installer).toBe("deb");
      await expect(bundle.apply(deb("3", "enos-absent"))).rejects.toThrow(/needs is missing.*enos-absent/s);
      expect(host.run("dpkg-query -Wf '${Version} ${Status} ' enos-app; cat /opt/app/app")).toBe(
        "2 install ok installed 2",
      );
      await bundle.apply(deb("1", "dpkg"));
      expect(host.read("/opt/app/app")).toBe("1");
    },
  );
});

describeSlowWith(["rpmbuild"], "an rpm", (rpmbuild) => {
  it.runIf(canHost)("is installed, and kept when the next lacks a dependency", async () => {
    const { host, h } = await hostForTest({}, { programs: [rpmbuild] });
    // The package's own database is in its prefix, which may be read-only here.
    host.write(
      "/usr/local/bin/rpm",
      `#!/bin/sh\nexec ${dirname(rpmbuild)}/rpm --dbpath /run/rpmdb "$@"`,
      "755",
    );
    const rpm = (version: string, more = "") => {
      const files = `%install\nmkdir -p %{buildroot}/opt/app\nprintf ${version} >%{buildroot}/opt/app/app\n%files\n/opt/app/app\n`;
      const head = `Name: app\nVersion: ${version}\nRelease: 1\nSummary: t\nLicense: MIT\nBuildArch: noarch\n${more}\n`;
      host.write("/run/app.spec", `${head}%description\nt\n${files}`);
      const macros =
        "-D '_topdir /run/build' -D '_tmppath /run' -D '__os_install_post %{nil}' --dbpath /run/rpmdb";
      const built = host.run(
        `${rpmbuild} ${macros} -bb /run/app.spec >&2; base64 /run/build/RPMS/noarch/app-${version}-*`,
      );
      return { path: saved(`app-${version}.rpm`, Buffer.from(built, "base64")) };
    };
    const bundle = h.resource(bundleInstall);
    expect((await bundle.apply(rpm("1"))).state.installer).toBe("rpm");
    await expect(bundle.apply(rpm("2", "Requires: absent"))).rejects.toThrow("absent is needed by app-2");
    expect(host.read("/opt/app/app")).toBe("1");
  });
});

describe("enos_bundle_install", () => {
  const url = "http://127.0.0.1:1/a.zip";
  it.each([
    [{}, "exactly one of"],
    [{ path: "a.deb", release: { product: "vault", version: "1" } }, "exactly one of"],
    [{ path: "a.zip" }, "needs a destination"],
    [{ path: "a.tar.gz" }, "must end in .zip, .deb or .rpm"],
    [{ destination: "/a", release: { product: "vault" } }, "needs a version"],
    [{ destination: "/a", release: { product: "vault", version: "../1" } }, "letters, digits"],
    [{ destination: "/a", artifactory: { url } }, "needs its sha256"],
    [{ destination: "/a", artifactory: { url, sha256: "abc" } }, "64 hexadecimal digits"],
    [{ destination: "/a", artifactory: { url, token: "a\nurl = b" } }, "one line"],
  ])("refuses %j at plan", async (config, problem) => {
    await expect(harness(plugin).resource(bundleInstall).plan(config)).rejects.toThrow(problem);
  });
});
