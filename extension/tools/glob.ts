import { globView } from "../views/details.ts";
import type { SearchTool } from "./define.ts";
import type { Engine } from "./engine.ts";
import { boolean, number, objectOf, string, strings } from "./schemas.ts";

export const globTool = (engine: Engine): SearchTool => ({
  name: "glob",
  description:
    "Find files by glob, such as *.ts (any depth) or src/**/*.test.js. Includes hidden and ignored files. Newest last.",
  promptSnippet: "Find files by name",
  parameters: objectOf({ pattern: string }, { path: string }),
  outputSchema: objectOf(
    { text: string, paths: strings, totalFiles: number, complete: boolean },
    { spillPath: string },
  ),
  dialect: {
    fields: ["pattern", "path"],
    renames: { glob: "pattern", paths: "path" },
    refuses: { exclude: "Narrow the pattern or the path", type: "Put the extension in the pattern, as in *.ts" },
  },

  async run(invocation) {
    const { pattern = "", path } = invocation.call;
    const result = await engine.glob({ pattern, path, spill: true }, invocation);
    return { text: result.text, details: { view: globView(result) }, structured: result };
  },
});
