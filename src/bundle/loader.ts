// Becomes main.cjs, which the launcher runs. It is compiled for very old versions of Node, so that
// they reach the message below and not a syntax error. Terraform shows only stdout.
declare const buildHash: string;

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.log(
    `This provider needs Node.js 20.19 or later, and ${process.execPath} is ${process.version}. Upgrade it, or set TERRASMITH_NODE to a newer one.`,
  );
  process.exitCode = 1;
} else {
  require("./cached-loader.js").start(__dirname, buildHash);
}
