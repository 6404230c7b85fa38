import { matches, t } from "terrasmith";
import { acmeProvider } from "./provider.js";

export const note = acmeProvider.resource("note", {
  description: "A named piece of text.",
  schema: {
    name: t
      .string()
      .replace()
      .check(matches(/^[a-z0-9-]+$/))
      .describe("The note's name."),
    text: t.string().describe("What the note says."),
    path: t.string().computed().stable().describe("The file that holds the note."),
  },
  identity: ["name"],

  create: ({ plan, client }) => client.add(plan.name, plan.text),
  read: ({ state, client }) => client.get(state.name),
  update: ({ plan, client }) => client.edit(plan.name, plan.text),
  delete: ({ state, client }) => client.remove(state.name),
});
