import { expect } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import plugin from "../index.js";
import { imageFactorySchematic } from "../resources/image-factory-schematic/index.js";
import { serveFactory } from "../simulator/factory/index.js";
import { entry } from "./fixtures/lab.js";

// A factory keeps every schematic for good, so a destroy leaves what it finds.
const withArgument = (argument: string) => ({ schematic: `customization: {extraKernelArgs: [${argument}]}` });

faultSuite({
  type: "talos_image_factory_schematic",
  plugin,
  resource: imageFactorySchematic,
  entry,
  sample: 4,
  async start() {
    const factory = await serveFactory();
    return {
      url: factory.url,
      env: (url) => ({ TALOS_IMAGE_FACTORY_URL: url }),
      create: withArgument("first"),
      update: withArgument("second"),
      objects: () => [...factory.schematics.values()].map((text) => /- (\w+)/.exec(text)?.[1]).join(),
      close: () => factory.close(),
    };
  },
  expected: { create: "first", update: "first,second", delete: expect.stringMatching(/^first(,second)?$/) },
});
