// Which tools a host offers, and how it tells the model to use them.
/** @import { Engine } from "./engine.js" */
/** @import { Settings } from "./settings/schema.js" */
import { globTool } from "./glob.js";
import { rgTool } from "./rg.js";
import { searchTool } from "./search.js";

/** @typedef {"signal_grep" | "grep" | "rg" | "glob"} ToolName */

/**
 * @param {Settings} settings
 * @returns {[ToolName, ...ToolName[]]} The content search comes first.
 */
export const toolNamesFor = ({ diet, overrideBuiltinGrep }) =>
  diet ? ["rg"] : [overrideBuiltinGrep ? "grep" : "signal_grep", "glob"];

/**
 * @param {ToolName} name
 * @param {Engine} engine
 */
export function toolNamed(name, engine) {
  if (name === "glob") return globTool(engine);
  return name === "rg" ? rgTool(engine) : searchTool(name, engine);
}

/** @param {string} name */
export const preferenceFor = (name) => `Prefer the ${name} tool to rg or grep in the shell`;
