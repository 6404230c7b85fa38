import { InvalidArgumentError, Option } from "commander";

/** Those that Node publishes builds for, and Terraform runs on. */
const platforms = [
  "darwin_amd64",
  "darwin_arm64",
  "linux_amd64",
  "linux_arm64",
  "windows_amd64",
  "windows_arm64",
];

/** Those that can run a provider that is a script. */
export const scriptPlatforms = platforms.filter((platform) => !platform.startsWith("windows"));

function parsePlatforms(text: string, earlier: string[] = []): string[] {
  const named = text
    .toLowerCase()
    .split(",")
    .map((word) => word.trim())
    .flatMap((word) => {
      const matching = platforms.filter((platform) =>
        ["all", platform, platform.split("_")[0]].includes(word),
      );
      if (matching.length > 0) return matching;
      throw new InvalidArgumentError(
        `There is no platform "${word}". Choose from ${platforms.join(", ")}; or name a system alone, or all.`,
      );
    });
  return [...new Set([...earlier, ...named])].sort();
}

/** `--platform`, which gives a sorted list. */
export function platformOption(description: string): Option {
  return new Option("--platform <platforms>", description).argParser(parsePlatforms);
}
