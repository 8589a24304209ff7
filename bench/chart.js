// Draws each tree's mean search times as bars, in colours that read on light and dark pages.
import { figure, times } from "./format.js";

const BARS = [
  ["ripgrep", "ripgrep 15"],
  ["fff", "fff-node, indexed"],
  ["off", "Signal Grep, no cache"],
  ["verify", "Signal Grep, default"],
  ["watch", "Signal Grep, watch"],
];
const [WIDTH, LABELS, LONGEST, ROW] = [720, 170, 400, 22];
const PANEL = (BARS.length + 2) * ROW;

const escaped = (text) => text.replace(/[&<]/g, (letter) => `&#${letter.charCodeAt(0)};`);

function panel({ title, ms }, place) {
  const slowest = Math.max(...Object.values(ms));
  const bar = ([name, label], row) => {
    const [y, width] = [(row + 2) * ROW, Math.max(1, (LONGEST * ms[name]) / slowest)];
    const isOurs = label.startsWith("Signal");
    const note = `${figure(ms[name])} ms${isOurs ? `, ${times(ms.ripgrep / ms[name])} ripgrep` : ""}`;
    return [
      `<text x="${LABELS - 8}" y="${y}" text-anchor="end">${label}</text>`,
      `<rect x="${LABELS}" y="${y - 13}" width="${width.toFixed(1)}" height="16" fill="${isOurs ? "#2f81f7" : "#9198a1"}"/>`,
      `<text x="${(LABELS + width + 6).toFixed(1)}" y="${y}">${note}</text>`,
    ].join("");
  };
  const heading = `<text y="${ROW}" font-weight="bold">${escaped(title)}</text>`;
  return `<g transform="translate(0 ${place * PANEL})">${heading}\n${BARS.map(bar).join("\n")}</g>`;
}

export const chart = (panels) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${panels.length * PANEL}" width="${WIDTH}" ` +
  `font-family="sans-serif" font-size="14" fill="#768390">\n<title>Mean search time</title>\n` +
  `${panels.map(panel).join("\n")}\n</svg>\n`;
