import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const typeDefDir = join(root, "target", "type-defs");
export const toolsDir = join(root, ".tools");
