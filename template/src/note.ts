import { matches, t } from "terrasmith";
import { mergePatch, path, shape } from "terrasmith/http";
import { acmeProvider } from "./provider.js";

const schema = {
  name: t
    .string()
    .replace()
    .check(matches(/^[a-z0-9-]+$/))
    .describe("The note's name."),
  text: t.string().describe("What the note says."),
  path: t.string().computed().stable().describe("The file that holds the note."),
};

// The service's JSON. Where its names are not the schema's, say so here, as in `{ text: "body" }`.
const json = shape.of(schema, {});

export const note = acmeProvider.resource("note", {
  description: "A named piece of text.",
  schema,
  identity: ["name"],

  create: ({ plan, client }) => client.post("/notes", json.write(plan), { shape: json }),
  read: ({ state, client }) => client.find(path`/notes/${state.name}`, { shape: json }),
  update: (context) =>
    context.client.patch(path`/notes/${context.state.name}`, mergePatch(context, json), { shape: json }),
  delete: ({ state, client }) => client.delete(path`/notes/${state.name}`),
});
