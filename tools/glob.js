/** @import { Engine } from "./engine.js" */
/** @import { Tool } from "./tool.js" */
import { boolean, number, objectOf, string, strings } from "./json-schema.js";

/**
 * @param {Engine} engine
 * @returns {Tool}
 */
export const globTool = (engine) => ({
  name: "glob",
  description:
    "Find files by glob, such as *.ts (any depth) or src/**/*.test.js. Includes hidden and ignored files. Newest last.",
  summary: "Find files by name",
  parameters: objectOf({ pattern: string }, { path: string }),
  outputSchema: objectOf(
    { text: string, paths: strings, totalFiles: number, complete: boolean },
    { spillPath: string },
  ),
  rules: {
    fields: ["pattern", "path"],
    renames: { glob: "pattern", paths: "path" },
    implied: { hidden: true, noIgnore: true, recursive: true },
    refuses: { exclude: "Narrow the pattern or the path", type: "Put the extension in the pattern, as in *.ts" },
  },

  async run({ pattern = "", path }, invocation) {
    const result = await engine.glob({ pattern, path, spill: true }, invocation);
    return { text: result.text, structured: result, source: { kind: "glob", result } };
  },
});
