import { harness } from "terrasmith/testing";
import { expect, it } from "vitest";
import plugin from "../index.js";
import { describeOnHost, hostForTest } from "../test/fixtures/hosts.js";
import { user } from "./user.js";

describeOnHost("enos_user", () => {
  it("is created, changed, mended after drift, made again if it is removed, and outlasts a destroy", async () => {
    const { host, h } = await hostForTest();
    const account = h.resource(user);
    const config = { name: "app\n", home_dir: "/srv/it's $(here)/app", shell: "/bin/false" };
    const { state } = await account.apply(config);
    expect(host.run("getent passwd app")).toBe(
      `app:x:${state.uid}:${state.gid}::${config.home_dir}:/bin/false`,
    );
    expect(host.run("stat -c %U:%G /srv/it*/app")).toBe("app:app");

    const changed = { ...config, uid: "4321", gid: "tester" };
    expect(await account.apply(changed)).toMatchObject({
      action: "update",
      state: { uid: "4321", gid: "tester" },
    });
    host.run("usermod -s /bin/sh app");
    expect((await account.apply(changed)).action).toBe("update");
    expect(host.run("getent passwd app")).toMatch(/^app:x:4321:61000:.*:\/bin\/false$/);

    // Its group stays behind, since it is no longer the primary one.
    host.run("userdel app 2>&1; getent group app");
    expect((await account.apply(config)).action).toBe("create");
    await account.destroy();
    expect(host.run("id -gn app")).toBe("app");
  });

  it("needs root only for a change, and keeps its state when the host is gone", async () => {
    const { host, h } = await hostForTest();
    host.write("/etc/host/no-sudo", "");
    const account = h.resource(user);
    const { state } = await account.apply({ name: "tester", shell: "/bin/sh" });
    expect(state).toMatchObject({ uid: "61000", home_dir: "/home/tester" });
    await expect(account.apply({ name: "tester", shell: "/bin/bash" })).rejects.toThrow("This needs root");
    await host.close();
    expect(await account.refresh()).toEqual(state);
    expect(h.warnings.join()).toContain("The stored account was kept");
  });
});

it.each([
  [{ name: "-r" }, "name of an account"],
  [{ name: "1000" }, "name of an account"],
  [{ name: "a", home_dir: "home" }, "absolute path"],
  [{ name: "a", shell: "/bin/sh\nroot::0:0" }, "one line"],
  [{ name: "a", uid: "one" }, "a number"],
])("enos_user refuses %j", async (config, problem) => {
  await expect(harness(plugin).resource(user).plan(config)).rejects.toThrow(problem);
});
