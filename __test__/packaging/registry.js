import { join } from "node:path";
import lock from "../../package-lock.json" with { type: "json" };
import { root } from "../../scripts/paths.js";
import { fromNpm } from "../../scripts/tools.js";
import { tree } from "../support/tree.js";
import { serve, succeed } from "./support.js";

/**
 * Starts a registry on loopback that holds the run-time dependencies and asks no other registry for anything.
 * Returns the variables that point npm at it alone.
 */
export async function startRegistry() {
  const config = {
    storage: "storage",
    max_body_size: "50mb",
    web: { enable: false },
    log: { type: "stdout", level: "fatal" },
    packages: { "**": { access: "$all", publish: "$all" } },
  };
  const home = tree({ "config.yaml": JSON.stringify(config) });
  const verdaccio = [process.execPath, join(fromNpm("verdaccio", "6.10.4"), "bin/verdaccio")];
  const port = await serve((port) => [...verdaccio, "-c", join(home, "config.yaml"), "-l", `127.0.0.1:${port}`]);

  const user = tree({ npmrc: `//127.0.0.1:${port}/:_authToken=anonymous\nupdate-notifier=false\naudit=false\n` });
  const env = {
    npm_config_registry: `http://127.0.0.1:${port}/`,
    npm_config_userconfig: join(user, "npmrc"),
    npm_config_cache: join(user, "cache"),
  };
  for (const [path, { dev, devOptional }] of Object.entries(lock.packages)) {
    if (!path || dev || devOptional) continue;
    await succeed(["npm", "publish", "--ignore-scripts", "--registry", env.npm_config_registry, join(root, path)], {
      env,
    });
  }
  return env;
}
