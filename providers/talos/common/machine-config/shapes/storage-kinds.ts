import { at, isList } from "../tree.js";
import { byteSize, duration, sizeOrPercentage } from "./quantities.js";
import { expression, flag, integer, keptText, oneOf, text, texts, uint32, uint64 } from "./scalars.js";
import { always, each, type Fields, group, list, optional, type Shape, section } from "./shape.js";

const name = keptText;
const selector = group({ match: expression });
const sizes: Fields = { minSize: byteSize, maxSize: sizeOrPercentage };
const provisioning = group({ diskSelector: selector, grow: flag, ...sizes });
const filesystemType = oneOf("none xfs vfat ext4 iso9660 swapi virtiofs btrfs");
const xfs = section({ minAllocationGroupSize: byteSize });
const upkeep = each(section({ enabled: flag, interval: duration }), "trim scrub");
const mountOptions = each(flag, "readOnly disableAccessTime secure");

const encryptionKey = section({
  slot: always(integer),
  static: section({ passphrase: text }),
  nodeID: section({}),
  kms: section({ endpoint: keptText }),
  tpm: section({ options: section({ pcrs: list(integer) }), checkSecurebootStatusOnEnroll: flag }),
  lockToState: flag,
});

const encryption: Shape = {
  ...group({
    provider: always(oneOf("none luks2")),
    keys: always(list(encryptionKey)),
    cipher: text,
    ...each(uint64, "keySize blockSize"),
    options: texts,
    allowDiscards: flag,
  }),
  isEmpty(settings) {
    const keys = at(settings, "keys");
    return at(settings, "provider") !== "luks2" && !(isList(keys) && keys.length > 0);
  },
};

/** The documents that configure volumes and what they lie on. */
export const storageKinds: Readonly<Record<string, Fields>> = {
  ExistingVolumeConfig: {
    name,
    discovery: group({ volumeSelector: selector }),
    mount: group(mountOptions),
    ...upkeep,
  },
  ExternalVolumeConfig: {
    name,
    filesystemType: always(filesystemType),
    mount: group({ ...mountOptions, virtiofs: section({ tag: keptText }) }),
  },
  FilesystemScrubConfig: { interval: duration },
  FilesystemTrimConfig: { interval: duration },
  LVMLogicalVolumeConfig: {
    name,
    type: always(oneOf("linear raid1 raid0 raid10")),
    ...each(optional(uint32), "mirrors stripes"),
    provisioning: always(group({ volumeGroup: keptText, ...sizes })),
  },
  LVMVolumeGroupConfig: { name, provisioning: always(group({ volumeSelector: selector })) },
  RAIDArrayConfig: {
    name,
    level: always(oneOf("raid1")),
    metadata: oneOf("1.0 1.2"),
    provisioning: always(group({ volumeSelector: always(selector) })),
  },
  RawVolumeConfig: { name, provisioning, encryption },
  SwapVolumeConfig: { name, provisioning, encryption },
  UserVolumeConfig: {
    name,
    volumeType: optional(oneOf("partition disk tmpfs directory symlink overlay external")),
    provisioning,
    filesystem: group({ type: filesystemType, projectQuotaSupport: flag, xfs }),
    encryption,
    mount: group(each(flag, "disableAccessTime secure")),
    ...upkeep,
  },
  VolumeConfig: {
    name,
    provisioning,
    filesystem: group({ xfs }),
    encryption,
    mount: group(each(flag, "secure disableAccessTime")),
    ...upkeep,
  },
  ZswapConfig: { maxPoolPercent: optional(integer), shrinkerEnabled: flag },
};
