/** Every top-level folder of a host, except /dev and most of /proc. Other text that starts with a slash (/readyz) is no path. */
const TOP_LEVEL = "bin|boot|data|etc|home|lib|media|mnt|opt|proc/mounts|proc/net|root|run|sbin|srv|sys|tmp|usr|var";

/** After these, a slash continues a path or a URL: a/etc, ${dir}/etc, "$dir"/etc, $(pwd)/etc. */
const CONTINUATION = String.raw`[\w./*})]|[\w.]-|\$\w+"|[})]"`;

const ABSOLUTE_PATH = new RegExp(String.raw`(?<!${CONTINUATION})/(?:${TOP_LEVEL})(?![\w.-])`, "g");

/** Points a script's absolute paths at the host's root folder. */
export const intoRoot = (root: string, script: string): string => script.replace(ABSOLUTE_PATH, (path) => root + path);

/** Hides the root folder again. Latin-1 maps bytes one to one, so binary output survives. */
export const outOfRoot = (root: string, output: Buffer): Buffer =>
  Buffer.from(output.toString("latin1").replaceAll(root, ""), "latin1");
