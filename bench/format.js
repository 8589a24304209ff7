export const figure = (value) => value.toFixed(value < 1 ? 2 : value < 10 ? 1 : 0);
export const times = (ratio) => `${ratio.toFixed(ratio < 2 ? 2 : ratio < 20 ? 1 : 0)}×`;
export const megabytes = (bytes) => `${figure(bytes / 1e6)} MB`;
export const count = (number) => number.toLocaleString("en");

/** Prints a Markdown table. Numbers are taken for milliseconds. */
export function table(headings, rows) {
  const line = (cells) => `| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`;
  const alignment = headings.map((_, column) => (column === 0 ? "---" : "--:"));
  console.log(`${[headings, alignment, ...rows].map(line).join("\n")}\n`);
}
