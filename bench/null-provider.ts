// hashicorp/null's resource, written with the SDK.
import { provider, t } from "terrasmith";

const nothing = provider("null");

export default nothing.plugin([
  nothing.resource("resource", {
    schema: {
      id: t.string().computed().stable(),
      triggers: t.map(t.string()).optional().replace(),
    },
    create: () => ({ id: String(Math.floor(Math.random() * 2 ** 53)) }),
  }),
]);
