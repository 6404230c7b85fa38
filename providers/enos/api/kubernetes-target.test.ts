import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { type KubeApiserver, sharedKubeApiserver } from "../../../test/support/kube-apiserver/index.js";
import { describeWith } from "../../../test/support/tools.js";
import { ClusterAccess, parseKubeconfig } from "../../shared/kubernetes/index.js";
import { serveConnectProxy } from "../../shared/simulator/connect-proxy.js";
import { serveSocksProxy } from "../../shared/simulator/socks-proxy.js";
import { call, run } from "../test/fixtures/api.js";
import { joinKubelet } from "../test/fixtures/kubelet.js";
import { serveRelay } from "../test/fixtures/relay.js";
import { behavesAsATarget } from "../test/fixtures/target-suite.js";
import { KubernetesTarget } from "./kubernetes-target.js";
import { defaultTiming } from "./websocket/session.js";

describeWith(["etcd", "kube-apiserver"], "exec through a real kube-apiserver", () => {
  let kube: KubeApiserver;
  let kubelet: Awaited<ReturnType<typeof joinKubelet>>;
  beforeAll(async () => {
    kube = await sharedKubeApiserver();
    kubelet = await joinKubelet(kube);
  });
  afterAll(() => kubelet?.close());
  const podAt = (pod = {}, kubeconfig = kube.kubeconfig(), timing = {}) =>
    new KubernetesTarget(
      new ClusterAccess(parseKubeconfig(kubeconfig), "test"),
      { namespace: "default", name: "web", ...pod },
      { ...defaultTiming, ...timing },
    );

  behavesAsATarget(() => ({ target: podAt(), home: kubelet.home }), "kubernetes");

  it("picks the namespace and container, and keeps scripts and variables out of the URL", async () => {
    await kubelet.addPod("kube-system", "pair", ["one", "two"]);
    const pair = { namespace: "kube-system", name: "pair" };
    await run(podAt({ ...pair, container: "two" }), "true hush", { environment: { TOKEN: "hush" } });
    expect(kubelet.execs.at(-1)).toMatch(/^\/exec\/kube-system\/pair\/two\?/);
    expect(kubelet.execs.at(-1)).not.toContain("hush");
    await expect(run(podAt(pair), "true")).rejects.toThrow("a container name must be specified");
  });

  it("passes on the API server's reasons", async () => {
    await expect(run(podAt({ name: "no?pe" }), "true")).rejects.toThrow(
      '404 NotFound: pods "no?pe" not found',
    );
    await expect(run(podAt({}, kube.kubeconfig("guest")), "true")).rejects.toThrow(
      /403 .*"get" and "create" on pods\/exec/,
    );
    await expect(run(podAt({}, kube.kubeconfig("stranger")), "true")).rejects.toThrow("401 Unauthorized");
  });

  it("does not trust a server that the kubeconfig's authority did not sign", async () => {
    const kubeconfig = kube.kubeconfig().replace(/certificate-authority-data:.*/, "");
    await expect(run(podAt({}, kubeconfig), "true")).rejects.toThrow("certificate");
  });

  it("goes through the SOCKS5 proxy in the kubeconfig", async () => {
    const proxy = await serveSocksProxy();
    onTestFinished(proxy.close);
    const kubeconfig = kube.kubeconfig().replace(/^( +)server:/m, `$1proxy-url: ${proxy.url}\n$&`);
    expect((await run(podAt({}, kubeconfig), "echo through")).stdout).toBe("through");
    expect(proxy.tunnels).toEqual([new URL(kube.url).host]);
  });

  it("goes through the proxy in HTTPS_PROXY", async () => {
    const proxy = await serveConnectProxy({ credentials: "me:p@ss" });
    vi.stubEnv("HTTPS_PROXY", proxy.url.replace("//", "//me:p%40ss@"));
    onTestFinished(() => vi.unstubAllEnvs() && proxy.close());
    const kubeconfig = kube.kubeconfig().replace("127.0.0.1", "proxied.localhost");
    expect((await run(podAt({}, kubeconfig), "echo through")).stdout).toBe("through");
    expect(proxy.tunnels).toEqual([`proxied.localhost:${new URL(kube.url).port}`]);
  });

  it.each([
    ["cut", "the connection was closed"],
    ["silence", "the server stopped answering pings"],
  ])("lets a quiet command run on, and reports a %s", async (fault, cause) => {
    const relay = await serveRelay(Number(new URL(kube.url).port));
    onTestFinished(relay.close);
    const kubeconfig = kube.kubeconfig().replace(kube.url, `https://127.0.0.1:${relay.port}`);
    const script = `sleep ${fault === "cut" ? 0 : 3}; echo woke; sleep 1000`;
    const running = run(podAt({}, kubeconfig, { keepalive: 600 }), script, { onLine: relay[fault] });
    await expect(running).rejects.toThrow(new RegExp(`no exit status arrived \\(${cause}\\)[\\s\\S]*woke`));
  });

  it("keeps a quiet command open past the runtime's idle limit", { tags: ["slow"] }, async () => {
    await kubelet.addPod("default", "impatient", ["app"]);
    const target = podAt({ name: "impatient" }, kube.kubeconfig(), { keepalive: 600 });
    expect((await run(target, "sleep 4; echo woke")).stdout).toBe("woke");
  });

  it("says that nothing ran when the runtime cannot start a shell", async () => {
    await kubelet.addPod("default", "distroless", ["app"]);
    await expect(run(podAt({ name: "distroless" }), "true")).rejects.toThrow(
      /^No shell started on pod default\/distroless: .*no such file/,
    );
  });

  it("fetches the pod's log", async () => {
    const [[name, text]] = await podAt().logs(call);
    expect([name, Buffer.from(text).toString()]).toEqual([
      "test_default_web.log",
      "log at /containerLogs/default/web/app",
    ]);
  });
});
