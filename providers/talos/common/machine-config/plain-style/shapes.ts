import { isDeepStrictEqual } from "node:util";
import { url } from "../shapes/addresses.js";
import { mainShape } from "../shapes/index.js";
import { sizeCondition } from "../shapes/quantities.js";
import { base64, text, texts } from "../shapes/scalars.js";
import { each, type Fields, list, mapShape, type Shape, section, verbatim } from "../shapes/shape.js";
import { at, type Mapping, spelling, type Tree } from "../tree.js";

/** The fields that lead a section, where its order is not Talos's. */
const LEADING_FIELDS = new Map([
  ["interfaces", "interface deviceSelector addresses cidr routes mtu dhcp dhcpOptions vip"],
  ["vlans", "vlanId addresses cidr routes mtu dhcp dhcpOptions"],
  ["bond", "interfaces deviceSelectors arpIPTarget mode useCarrier"],
  ["apiServer", "image extraArgs extraVolumes env resources"],
  ["proxy", "disabled mode"],
  ["etcd", "image extraArgs"],
]);

const keptAsGiven = new Set([url, base64, sizeCondition].map((shape) => "read" in shape && shape.read));

const main = mapShape(mainShape, (shape, name) => {
  switch (shape.kind) {
    case "scalar":
      return { ...shape, write: undefined, read: keptAsGiven.has(shape.read) ? spelling : shape.read };
    case "free":
      return { ...shape, kind: "verbatim" };
    case "map":
      return { ...shape, unsorted: true };
    case "section": {
      const leading = LEADING_FIELDS.get(name);
      return leading ? { ...shape, fields: { ...each(verbatim, leading), ...shape.fields } } : shape;
    }
    default:
      return shape;
  }
});

const open = (fields: Fields): Shape => ({ kind: "section", fields, others: verbatim, optional: true });
const header = each(text, "apiVersion kind name");

const kinds = new Map([
  ["HostnameConfig", open({ ...header, auto: text, hostname: text })],
  ["RegistryMirrorConfig", open({ ...header, endpoints: list(open({ url: text })) })],
  ["NetworkRuleConfig", open({ ...header, portSelector: open({ ports: verbatim }), ingress: verbatim })],
  [
    "ExtensionServiceConfig",
    open({ ...header, configFiles: list(section(each(text, "content mountPath"))), environment: texts }),
  ],
]);

/** How a document is read and written. Most kinds keep their order and their scalars as they were given. */
export function spellingShape(document: Mapping): Shape {
  const kind = spelling(at(document, "kind"));
  return kind === undefined ? main : (kinds.get(kind) ?? open(header));
}

/**
 * Talos's rules of merging, for values that may be as they were given, and without its slips: no patch unsets
 * what it omits, a URL or a size replaces the old one whole, and equal device selectors always match.
 */
export function mergingShape(talos: Shape): Shape {
  return mapShape(talos, (shape) => {
    const plain = { optional: true, forgotten: false };
    if (shape.kind === "scalar") {
      const takesZero = shape.optional || shape.replaced;
      const merge = (old: Tree, patch: Tree): Tree =>
        takesZero || shape.read(patch) !== shape.zero ? patch : old;
      return { ...shape, ...plain, merge };
    }
    if (shape.kind !== "list" || !shape.matches) return { ...shape, ...plain };
    const { matches } = shape;
    return { ...shape, ...plain, matches: (old, patch) => matches(old, patch) || isSameSelector(old, patch) };
  });
}

function isSameSelector(old: Tree, patch: Tree): boolean {
  const selector = at(patch, "interface") ? undefined : at(patch, "deviceSelector");
  return selector !== undefined && isDeepStrictEqual(at(old, "deviceSelector"), selector);
}
