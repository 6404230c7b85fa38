export {
  assertNoSecrets as expectNoSecrets,
  secretMarker as marker,
  storedTexts,
} from "../../src/testing/secrets.js";
