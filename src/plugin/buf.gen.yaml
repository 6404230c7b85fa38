version: v2
inputs:
  - directory: src/plugin/proto
plugins:
  - local: node_modules/.bin/protoc-gen-ts_proto
    out: src/plugin/generated
    opt:
      - importSuffix=.js
      - outputJsonMethods=false
      - outputPartialMethods=false
      - outputServices=none
      - useOptionals=all
      - initializeFieldsAsUndefined=false
      - exportCommonSymbols=false
      - comments=false
