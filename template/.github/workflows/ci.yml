# Tests every change. A tag such as v1.2.3 is also released, as executables that need no Node.js.
# A registry wants the release signed: add the secrets GPG_PRIVATE_KEY and, if it has one, GPG_PASSPHRASE.
name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

env:
  # The executables are made from this version too.
  NODE_VERSION: 24

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ env.NODE_VERSION }}
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: npm ci
      - run: npm test
      - run: npm run build

  package:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    env:
      HAS_KEY: ${{ secrets.GPG_PRIVATE_KEY != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ env.NODE_VERSION }}
      - name: Check the tag against package.json
        run: |
          expected="v$(node -p 'require("./package.json").version')"
          if [ "$GITHUB_REF_NAME" != "$expected" ]; then
            echo "The tag is $GITHUB_REF_NAME, but package.json calls for $expected."
            exit 1
          fi
      - run: npm ci
      - id: key
        if: env.HAS_KEY == 'true'
        uses: crazy-max/ghaction-import-gpg@v6
        with:
          gpg_private_key: ${{ secrets.GPG_PRIVATE_KEY }}
          passphrase: ${{ secrets.GPG_PASSPHRASE }}
      - run: npm run release -- --standalone --platform all ${KEY:+--key "$KEY"}
        env:
          KEY: ${{ steps.key.outputs.fingerprint }}
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release/terraform-provider-*

  start:
    needs: package
    strategy:
      matrix:
        include:
          - { runner: ubuntu-latest, platform: linux_amd64 }
          - { runner: macos-latest, platform: darwin_arm64 }
          - { runner: windows-latest, platform: windows_amd64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Start the executable, which loads the provider and then asks for Terraform
        shell: bash
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          unzip -q ./*_"$PLATFORM".zip -d package
          programs=(package/terraform-provider-*)
          "${programs[0]}" 2>&1 | tee output || true
          grep -q "This is a provider" output

  publish:
    needs: start
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes --prerelease="$PRERELEASE" terraform-provider-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
