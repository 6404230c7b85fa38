version: v2
inputs:
  - directory: providers/prodvana/api/proto
plugins:
  - local: node_modules/.bin/protoc-gen-ts_proto
    out: providers/prodvana/api/generated
    opt:
      - importSuffix=.js
      - outputJsonMethods=false
      - outputPartialMethods=false
      - outputServices=none
      - enumsAsLiterals=true
      - exportCommonSymbols=false
      - comments=false
      - useJsTypeOverride=true
      # Settings are written back whole, so fields not declared here must survive.
      - unknownFields=true
