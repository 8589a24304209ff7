// The search tools as a model sees them, for any host. Nothing in this folder imports from one, and it runs
// unbuilt on Node 20. A host makes an `Engine`, builds the tools that it offers, and hands each call to `runTool`.
export { preferenceFor, toolNamed, toolNamesFor } from "./choice.js";
export { Engine } from "./engine.js";
export { globTool } from "./glob.js";
export { rgTool } from "./rg.js";
export { searchTool } from "./search.js";
export { readSettings, writeSettings } from "./settings/index.js";
export { defaultSettings } from "./settings/schema.js";
export { prepareArguments, runTool } from "./tool.js";
