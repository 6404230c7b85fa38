import { isDeepStrictEqual } from "node:util";
import { at, entries, isMapping, type Tree } from "../tree.js";
import { duration } from "./quantities.js";
import { flag, integer, keptText, keptTexts, sameBy, text, texts, uint8, uint16, uint32 } from "./scalars.js";
import { always, each, list, optional, type Shape, section } from "./shape.js";

const selector = section({
  ...each(text, "busPath hardwareAddr permanentAddr pciID driver"),
  physical: flag,
});
const routes = list(
  section({ network: keptText, gateway: keptText, source: text, metric: uint32, mtu: uint32 }),
);
const dhcpOptions = section({ routeMetric: always(uint32), ipv4: flag, ipv6: flag, duidv6: text });
const cloudToken = section({ apiToken: keptText });
const vip = section({ ip: text, equinixMetal: cloudToken, hcloud: cloudToken });

const bond = section({
  interfaces: keptTexts,
  deviceSelectors: list(selector),
  arpIPTarget: texts,
  mode: keptText,
  ...each(text, "xmitHashPolicy lacpRate adActorSystem arpValidate arpAllTargets"),
  ...each(text, "primary primaryReselect failOverMac adSelect"),
  ...each(uint32, "miimon updelay downdelay arpInterval resendIgmp minLinks lpInterval packetsPerSlave"),
  ...each(uint8, "numPeerNotif tlbDynamicLb allSlavesActive"),
  useCarrier: flag,
  ...each(uint16, "adActorSysPrio adUserPortKey"),
  peerNotifyDelay: uint32,
});

const vlan = section({
  addresses: texts,
  cidr: text,
  routes: always(routes),
  dhcp: flag,
  vlanId: always(uint16),
  mtu: uint32,
  vip,
  dhcpOptions,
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
  addresses: texts,
  cidr: text,
  routes,
  bond,
  bridge: section({
    interfaces: keptTexts,
    stp: section({ enabled: flag }),
    vlan: section({ vlanFiltering: flag }),
  }),
  bridgePort: section({ master: text }),
  vlans: list(vlan, sameBy("vlanId")),
  mtu: integer,
  ...each(flag, "dhcp ignore dummy"),
  dhcpOptions,
  wireguard,
  vip,
});

/** Matches by name, or else by selector. In Talos no two selectors that set `physical` are equal. */
function isSameDevice(old: Tree, patch: Tree): boolean {
  if (at(patch, "interface")) return at(old, "interface") === at(patch, "interface");
  const [left, right] = [old, patch].map((element) => {
    const criteria = at(element, "deviceSelector");
    if (!isMapping(criteria) || at(criteria, "physical") !== undefined) return undefined;
    return new Map(entries(criteria).filter(([, value]) => value !== ""));
  });
  return left !== undefined && isDeepStrictEqual(left, right);
}

/** `machine.network` */
export const networkShape: Shape = section({
  hostname: text,
  interfaces: list(device, isSameDevice),
  nameservers: texts,
  searchDomains: texts,
  extraHostEntries: list(section({ ip: keptText, aliases: keptTexts })),
  kubespan: section({
    ...each(flag, "enabled advertiseKubernetesNetworks allowDownPeerBypass harvestExtraEndpoints"),
    mtu: optional(uint32),
    filters: section({ endpoints: texts, excludeAdvertisedNetworks: texts }),
  }),
  disableSearchDomain: flag,
});
