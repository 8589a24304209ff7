// What the extension needs to know about the Pi that runs it.
import { type ExtensionAPI, VERSION } from "@earendil-works/pi-coding-agent";

/** The first Pi that gives tool views the user's key bindings. */
export const OLDEST_PI = "1.5.0";

export const piIsSupported = (): boolean => VERSION.localeCompare(OLDEST_PI, "en", { numeric: true }) >= 0;

/** The extension that has registered a tool of this name, if one has. */
export function extensionOwning(pi: ExtensionAPI, name: string): string | undefined {
  const source = pi.getAllTools().find((tool) => tool.name === name)?.sourceInfo;
  if (!source || source.source === "builtin") return undefined;
  return /^(npm|git):/.test(source.source) ? source.source : source.path;
}

export const hasToolsFrom = (pi: ExtensionAPI, packageName: string): boolean =>
  pi.getAllTools().some(({ sourceInfo }) => `${sourceInfo.source} ${sourceInfo.path}`.includes(packageName));
