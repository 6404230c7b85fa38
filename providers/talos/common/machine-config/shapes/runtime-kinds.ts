import { url } from "./addresses.js";
import { duration } from "./quantities.js";
import { expression, fileMode, flag, int32, keptText, sameBy, text, textMap, texts } from "./scalars.js";
import { always, each, type Fields, free, group, list, optional, replaced, section } from "./shape.js";

const name = keptText;

const container: Fields = {
  name,
  image: keptText,
  ...each(texts, "entrypoint args"),
  workingDir: text,
  runAs: section(each(optional(int32), "uid gid")),
  environment: texts,
  mounts: list(
    section({
      userVolume: section({ name, destination: keptText, options: texts }),
      tmpfs: section({ destination: keptText, size: text, options: texts }),
      hostPath: section({ source: keptText, destination: keptText, options: texts }),
    }),
  ),
  security: section({ profile: text, capabilities: section(each(texts, "add drop")) }),
  network: section({ mode: text }),
  resources: section({ limits: section(each(text, "cpu memory")) }),
  dependsOn: section({ paths: texts, networks: texts, time: flag, containers: texts }),
};

const verificationRule = section({
  image: text,
  ...each(flag, "skip deny"),
  keyless: section(each(text, "issuer subject subjectRegex")),
  publicKey: section({ certificate: text }),
});

/** The documents that configure the installer, the kernel, containers, registries and logs. */
export const runtimeKinds: Readonly<Record<string, Fields>> = {
  ContainerConfig: container,
  CRIBaseRuntimeSpecConfig: { overrides: replaced(free) },
  CRICustomizationConfig: { name, content: keptText },
  EnvironmentConfig: { variables: always(textMap) },
  EtcFileConfig: { name, mode: fileMode, contents: keptText },
  EventSinkConfig: { endpoint: keptText },
  ExtensionServiceConfig: {
    name,
    configFiles: list(section(each(keptText, "content mountPath")), sameBy("mountPath")),
    environment: texts,
  },
  ImageCacheConfig: { local: always(group({ enabled: flag })) },
  ImageVerificationConfig: { rules: list(replaced(verificationRule), sameBy("image")) },
  KernelModuleConfig: { name, parameters: texts },
  KmsgLogConfig: { name, url: always(url) },
  OOMConfig: {
    ...each(expression, "triggerExpression cgroupRankingExpression"),
    strictCgroupClassOrdering: flag,
    sampleInterval: duration,
  },
  PCIDriverRebindConfig: { name, targetDriver: keptText },
  RegistryAuthConfig: { name, ...each(text, "username password auth identityToken") },
  RegistryMirrorConfig: {
    name,
    endpoints: list(section({ url: always(url), overridePath: flag })),
    skipFallback: flag,
  },
  RegistryTLSConfig: {
    name,
    clientIdentity: section({ cert: text, key: text }),
    ca: text,
    insecureSkipVerify: flag,
  },
  SecurityProfileConfig: { workloadIsolation: flag },
  SideroLinkConfig: { apiUrl: always(url), uniqueToken: text },
  SysctlConfig: { params: always(textMap) },
  SysfsConfig: { params: always(textMap) },
  TrustedRootsConfig: { name, certificates: keptText },
  UdevRulesConfig: { rules: texts },
  UnattendedInstallConfig: {
    reboot: flag,
    installer: always(group({ image: text })),
    provisioning: always(group({ diskSelector: group({ match: expression }), wipe: flag })),
  },
  WatchdogTimerConfig: { device: keptText, timeout: duration },
};
