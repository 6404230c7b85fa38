import { type CreateContext, isUnknown, messageOf, ProviderError, t } from "terrasmith";
import { HttpError } from "terrasmith/http";
import type { LazyClient } from "../../common/client.js";
import { talos } from "../../provider.js";

const schema = {
  id: t.string().computed().describe("The factory's ID for the schematic, which is a hash of what it means."),
  schematic: t
    .string()
    .optional()
    .describe(
      "What to build into the images, in YAML or JSON: `customization` (extensions, kernel arguments " +
        "and more) and `overlay`. Without it the images are plain Talos.",
    ),
};

// It has no read and no delete: a factory never changes or forgets a schematic, and others may share it.
export const imageFactorySchematic = talos.resource("image_factory_schematic", {
  description: "Registers a schematic with the Image Factory, which then builds Talos images from it.",
  schema,
  async plan({ config: { schematic }, state, keep, warn }) {
    if (isUnknown(schematic)) return undefined;
    const { readSchematic, sameSchematic } = await import("./schematic.js");
    // An unknown ID would replace the machines that boot from it, and any update defers a data source.
    if (state && sameSchematic(schematic, state.schematic)) {
      keep("schematic");
      return { id: state.id };
    }
    try {
      const { unknown, laterDocuments } = readSchematic(schematic);
      const names = Object.keys(unknown).join(", ");
      if (names) {
        warn(
          `schematic has keys that are not known here: ${names}.\n` +
            "Check their spelling. Unless the factory knows them, the images are built without them.",
          { path: "schematic" },
        );
      }
      if (laterDocuments) {
        warn("schematic has several YAML documents, and the factory reads only the first.", {
          path: "schematic",
        });
      }
    } catch (error) {
      throw new ProviderError(messageOf(error), { path: "schematic" });
    }
    return undefined;
  },
  create: register,
  async update(context) {
    const { sameSchematic } = await import("./schematic.js");
    const { plan, state } = context;
    return sameSchematic(plan.schematic, state.schematic) ? { id: state.id } : register(context);
  },
});

type Context = Pick<
  CreateContext<typeof schema, LazyClient>,
  "plan" | "client" | "signal" | "warn" | "redact"
>;

/** Sends the user's own text, so that the ID is the one that the factory gives for it. */
async function register({ plan, client, signal, warn, redact }: Context): Promise<{ id: string }> {
  const { readSchematic, spellingsToSend } = await import("./schematic.js");
  const { embeddedConfiguration, unknown } = readSchematic(plan.schematic);
  if (embeddedConfiguration) redact(embeddedConfiguration);
  const { whole, knownPart } = spellingsToSend(plan.schematic);
  const { factory } = await client();
  try {
    return { id: await factory.createSchematic(whole, signal) };
  } catch (error) {
    const names = Object.keys(unknown).join(", ");
    if (!names || !(error instanceof HttpError) || error.status !== 400) throw error;
    // siderolabs/talos leaves such keys out, so a configuration that has them must still apply.
    const id = await factory.createSchematic(knownPart, signal);
    warn(`The factory refused the schematic as written, so it was registered without ${names}.`, {
      path: "schematic",
    });
    return { id };
  }
}
