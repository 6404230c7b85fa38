import { quote } from "../shell/quote.js";
import { fail, needs, notInstalled } from "../shell/snippets.js";

export interface Download {
  readonly url: string;
  /** In lower case. */
  readonly sha256: string;
  /** The value of the header. */
  readonly authorization?: string;
  /** The URL is no secret, and needs no header. */
  readonly isPublic?: boolean;
}

const attempts = 3;
const file = '"$enos_dir/file"';

/** Shell text that makes `$enos_dir`, downloads into it as `file`, and fails unless the checksum matches. */
export function download(source: Download): string {
  // wget would show its arguments in `ps`, and send a header on to wherever it is redirected.
  const wget = `${needs("curl or wget", "wget")}
  fetch() { wget -q -T 60 -O ${file} ${quote(source.url)} || { echo "wget exited with status $?." >&2; false; }; }`;
  return `
if command -v curl >/dev/null; then
  fetch() { printf %s ${quote(curlConfig(source))} | curl -q -K - -o ${file}; }
else
  ${source.isPublic ? wget : needs("curl")}
fi
if command -v sha256sum >/dev/null; then set -- sha256sum
elif command -v shasum >/dev/null; then set -- shasum -a 256
elif command -v openssl >/dev/null; then set -- openssl dgst -sha256 -r
else ${fail("The target needs sha256sum, shasum or openssl, and none is installed.", notInstalled)}
fi
mkdir -m 700 "$enos_dir" || exit
enos_attempt=1
until enos_http=$(fetch </dev/null); do
  case $enos_http in
    401 | 403) ${fail("The server refused the download. Check the username and token.")} ;;
    408 | 429) ;;
    4??) exit 1 ;;
  esac
  [ $enos_attempt -lt ${attempts} ] || exit 1
  sleep $enos_attempt
  enos_attempt=$((enos_attempt + 1))
done
enos_sum=$("$@" <${file}) || exit
[ "\${enos_sum%% *}" = ${quote(source.sha256)} ] ||
  { echo "The download's SHA-256 is \${enos_sum%% *}, which is not the expected one. Nothing was installed." >&2; exit 1; }`;
}

/** curl reads this on standard input, so that neither the token nor the URL is on a command line. */
function curlConfig({ url, authorization }: Download): string {
  const settings = {
    url,
    header: authorization && `Authorization: ${authorization}`,
    proto: "=http,https",
    "write-out": "%{http_code}",
    "connect-timeout": "30",
    // A download may take as long as it likes, but not stand still.
    "speed-time": "60",
  };
  const lines = Object.entries(settings).flatMap(([name, value]) =>
    value ? `${name} = "${value.replace(/["\\]/g, "\\$&")}"` : [],
  );
  return [...lines, "fail", "location", "globoff", "silent", "show-error", ""].join("\n");
}
