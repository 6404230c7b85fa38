version: v2
inputs:
  - directory: providers/talos/api/proto
plugins:
  - local: node_modules/.bin/protoc-gen-ts_proto
    out: providers/talos/api/generated
    opt:
      - importSuffix=.js
      - outputJsonMethods=false
      - outputPartialMethods=false
      - outputServices=none
      - enumsAsLiterals=true
      - unrecognizedEnum=false
      - exportCommonSymbols=false
      - useJsTypeOverride=true
      - comments=false
