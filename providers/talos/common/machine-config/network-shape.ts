import { duration } from "./scalar-shapes.js";
import {
  always,
  flag,
  integer,
  keptInteger,
  keptText,
  keptTexts,
  list,
  type Shape,
  section,
  text,
  texts,
} from "./shape.js";

const each = (shape: Shape, names: string): Record<string, Shape> =>
  Object.fromEntries(names.split(" ").map((name) => [name, shape]));

const selector = section({
  ...each(text, "busPath hardwareAddr permanentAddr pciID driver"),
  physical: flag,
});
const routes = list(
  section({ network: keptText, gateway: keptText, source: text, metric: integer, mtu: integer }),
);
const dhcpOptions = section({ routeMetric: keptInteger, ipv4: flag, ipv6: flag, duidv6: text });
const cloudToken = section({ apiToken: keptText });
const vip = section({ ip: text, equinixMetal: cloudToken, hcloud: cloudToken });
const addressing = { addresses: texts, cidr: text, routes, mtu: integer, dhcp: flag, dhcpOptions, vip };

const bond = section({
  interfaces: keptTexts,
  deviceSelectors: list(selector),
  arpIPTarget: texts,
  mode: keptText,
  useCarrier: flag,
  ...each(text, "xmitHashPolicy lacpRate adActorSystem arpValidate arpAllTargets"),
  ...each(text, "primary primaryReselect failOverMac adSelect"),
  ...each(integer, "miimon updelay downdelay arpInterval resendIgmp minLinks lpInterval packetsPerSlave"),
  ...each(integer, "numPeerNotif tlbDynamicLb allSlavesActive adActorSysPrio adUserPortKey peerNotifyDelay"),
});

const wireguard = section({
  privateKey: text,
  listenPort: integer,
  firewallMark: integer,
  peers: list(
    section({ publicKey: text, endpoint: text, persistentKeepaliveInterval: duration, allowedIPs: texts }),
  ),
});

const device = section({
  interface: text,
  deviceSelector: selector,
  ...addressing,
  bond,
  bridge: section({
    interfaces: keptTexts,
    stp: section({ enabled: flag }),
    vlan: section({ vlanFiltering: flag }),
  }),
  bridgePort: section({ master: text }),
  vlans: list(section({ vlanId: keptInteger, ...addressing, routes: always(routes, []) }), "vlanId"),
  ignore: flag,
  dummy: flag,
  wireguard,
});

/** `machine.network` */
export const networkShape = section({
  hostname: text,
  interfaces: list(device, "interface", "deviceSelector"),
  nameservers: texts,
  searchDomains: texts,
  extraHostEntries: list(section({ ip: keptText, aliases: keptTexts })),
  kubespan: section({
    ...each(flag, "enabled advertiseKubernetesNetworks allowDownPeerBypass harvestExtraEndpoints"),
    mtu: integer,
    filters: section({ endpoints: texts, excludeAdvertisedNetworks: texts }),
  }),
  disableSearchDomain: flag,
});
