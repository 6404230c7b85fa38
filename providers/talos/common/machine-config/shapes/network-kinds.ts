import { address, addressAndPort, hardwareAddress, portRange, prefix, url } from "./addresses.js";
import { duration } from "./quantities.js";
import {
  boolean,
  expression,
  flag,
  integer,
  keptText,
  keptTexts,
  oneOf,
  parsed,
  text,
  texts,
  uint8,
  uint16,
  uint32,
} from "./scalars.js";
import {
  always,
  each,
  type Fields,
  group,
  list,
  map,
  optional,
  replaced,
  type Shape,
  section,
} from "./shape.js";

const name = keptText;
const count = optional(uint32);
const choice = (words: string): Shape => optional(oneOf(words));

const routingTable = parsed(
  "a number from 1 to 252, or one of unspec, default, main, local",
  (word) =>
    /^(unspec|default|main|local|[1-9]\d*)$/i.test(word) && !(Number(word) > 252)
      ? word.toLowerCase()
      : undefined,
  "unspec",
);

/** Older configurations give a policy's number. */
const failOverMac = parsed("one of none, active, follow", (word) =>
  ["none", "active", "follow"].find(
    (policy, index) => word === policy || (/^([-+]?\d+)?$/.test(word) && Number(word) === index),
  ),
);

const link: Fields = {
  up: flag,
  mtu: uint32,
  addresses: list(section({ address: always(prefix), routePriority: count })),
  routes: list(
    section({
      destination: prefix,
      gateway: address,
      source: address,
      metric: uint32,
      mtu: uint32,
      table: routingTable,
    }),
  ),
  multicast: flag,
};

const parentLink: Fields = { name, hardwareAddr: hardwareAddress, links: texts };
const dhcp: Fields = { name, routeMetric: uint32, ignoreHostname: flag };
const dhcpClient: Fields = { clientIdentifier: choice("none mac duid"), duidRaw: hardwareAddress };
const probe: Fields = { name, interval: duration, failureThreshold: integer };

const bond: Fields = {
  ...parentLink,
  bondMode: choice("balance-rr active-backup balance-xor broadcast 802.3ad balance-tlb balance-alb"),
  ...each(count, "miimon updelay downdelay"),
  useCarrier: flag,
  xmitHashPolicy: choice("layer2 layer3+4 layer2+3 encap2+3 encap3+4"),
  arpInterval: count,
  ...each(list(address), "arpIpTargets nsIp6Targets"),
  arpValidate: choice("none active backup all filter filter-active filter-backup"),
  arpAllTargets: choice("any all"),
  lacpRate: choice("slow fast"),
  failOverMac: optional(failOverMac),
  adSelect: choice("stable bandwidth count"),
  ...each(optional(uint16), "adActorSysPrio adUserPortKey"),
  adLACPActive: choice("off on"),
  primaryReselect: choice("always better failure"),
  ...each(count, "resendIGMP minLinks lpInterval packetsPerSlave"),
  ...each(optional(uint8), "numPeerNotif tlbLogicalLb allSlavesActive"),
  peerNotifDelay: count,
  missedMax: optional(uint8),
  ...link,
};

const bgpNeighbor = section({
  address,
  link: text,
  ...each(uint32, "peerASN localASN"),
  passive: boolean,
  holdTime: duration,
  bfd: section({ ...each(duration, "transmitInterval receiveInterval"), detectMultiplier: uint8 }),
});

/** No protocol counts as unset, and Talos writes one that is under a name of its own. */
const protocol: Shape = always({ ...oneOf("icmp tcp udp icmpv6"), zero: "Protocol(0)" });

/** The documents that configure links, routes, names, time and the firewall. */
export const networkKinds: Readonly<Record<string, Fields>> = {
  BGPInstanceConfig: {
    name,
    vrf: text,
    localASN: always(uint32),
    ...each(address, "routerID routeSource"),
    advertise: replaced(texts),
    multipath: flag,
    maxPaths: uint8,
    installRoutes: flag,
    importRoutes: replaced(list(section({ bgpInstance: keptText, prefixes: always(list(prefix)) }))),
    neighbors: replaced(list(bgpNeighbor)),
  },
  BlackholeRouteConfig: { name, metric: uint32 },
  BondConfig: bond,
  BridgeConfig: { ...parentLink, stp: group({ enabled: flag }), vlan: group({ filtering: flag }), ...link },
  DHCPv4Config: { ...dhcp, ignoreRoutes: flag, ...dhcpClient },
  DHCPv6Config: { ...dhcp, ...dhcpClient },
  DummyLinkConfig: { name, hardwareAddr: hardwareAddress, ...link },
  EthernetConfig: {
    name,
    features: map(boolean),
    rings: section({
      ...each(count, "rx tx rx-mini rx-jumbo rx-buf-len cqe-size"),
      ...each(flag, "tx-push rx-push"),
      "tx-push-buf-len": count,
      "tcp-data-split": flag,
    }),
    channels: section(each(count, "rx tx other combined")),
    wakeOnLan: list(oneOf("phy unicast multicast broadcast magic magicsecure filter")),
  },
  HCloudVIPConfig: each(keptText, "name link apiToken"),
  HostnameConfig: { auto: choice("off talos-addr stable"), hostname: text },
  HTTPProbeConfig: { ...probe, url: always(url), timeout: duration },
  KubeSpanConfig: {
    ...each(flag, "enabled advertiseKubernetesNetworks allowDownPeerBypass harvestExtraEndpoints"),
    mtu: count,
    filters: section({ endpoints: texts, excludeAdvertisedNetworks: list(prefix) }),
  },
  KubeSpanEndpointsConfig: { extraAnnouncedEndpoints: always(list(addressAndPort)) },
  Layer2VIPConfig: { name, link: keptText },
  LinkAliasConfig: { name, selector: group({ match: expression }) },
  LinkConfig: { name, ...link },
  NetworkDefaultActionConfig: { ingress: always(oneOf("accept block")) },
  NetworkRuleConfig: {
    name,
    portSelector: always(group({ ports: always(replaced(list(portRange))), protocol })),
    ingress: always(replaced(list(section({ subnet: always(prefix), except: prefix })))),
  },
  ResolverConfig: {
    nameservers: list(
      section({ address: always(address), protocol: oneOf("Do53 DoT DoH"), tlsServerName: text }),
    ),
    searchDomains: group({ domains: texts, disableDefault: flag }),
    hostDNS: group(each(flag, "enabled forwardKubeDNSToHost resolveMemberNames")),
  },
  RoutingRuleConfig: {
    name,
    ...each(prefix, "src dst"),
    table: always(routingTable),
    action: oneOf("unspec unicast blackhole unreachable prohibit"),
    ...each(text, "iifName oifName"),
    ...each(uint32, "fwMark fwMask"),
  },
  StaticHostConfig: { name, hostnames: keptTexts },
  TCPProbeConfig: { ...probe, endpoint: keptText, timeout: duration },
  TimeSyncConfig: {
    enabled: flag,
    bootTimeout: duration,
    ntp: section({ servers: texts, useNTS: flag }),
    ptp: section({ devices: texts }),
  },
  VethConfig: { name, peer: always(group({ name, ...link })), ...link },
  VLANConfig: { name, vlanID: uint16, vlanMode: choice("802.1q 802.1ad"), parent: text, ...link },
  VRFConfig: { ...parentLink, table: always(routingTable), ...link },
  WireguardConfig: {
    name,
    privateKey: text,
    ...each(integer, "listenPort firewallMark"),
    peers: list(
      section({
        ...each(text, "publicKey presharedKey"),
        endpoint: addressAndPort,
        persistentKeepaliveInterval: duration,
        allowedIPs: list(prefix),
      }),
    ),
    ...link,
  },
};
