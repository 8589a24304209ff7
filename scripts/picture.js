// Draws docs/images/terminal.svg: the real Pi under tmux, with a scripted model that searches this repository.
// Usage: node scripts/with-tools.js node scripts/picture.js
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openTerminal } from "../__test__/support/terminal.js";
import { root } from "./paths.js";

const COLUMNS = 96;
const [CELL, LINE, MARGIN] = [8.4, 19, 14];
const [FOREGROUND, BACKGROUND] = ["#d4d4d4", "#17181d"];
const QUESTION = "Where do cursors expire?";
const END = "That is all.";

const search = (args) => ({ tool: "signal_grep", args });
const turns = [
  search({ pattern: "snapshot", path: "src" }),
  search({ pattern: "evict\\|CursorInvalid", path: "src/snapshot" }),
  search({ cursor: "$CURSOR", matchIndex: 3 }),
  END,
];

/** The conversation's lines, with their colours. */
async function capture() {
  const files = { "agent/settings.json": JSON.stringify({ theme: "dark", quietStartup: true }) };
  const terminal = openTerminal({
    cwd: root,
    columns: COLUMNS,
    rows: 90,
    turns,
    files,
    env: { COLORTERM: "truecolor" },
  });
  try {
    await terminal.waitFor(/scripted/);
    terminal.type(QUESTION);
    const plain = (await terminal.waitFor(new RegExp(END))).split("\n");
    const rowOf = (text) => plain.findIndex((line) => line.includes(text));
    return runsOf(terminal.screen("-e", "-N")).slice(rowOf(QUESTION) - 1, rowOf(END) - 1);
  } finally {
    await terminal.close();
  }
}

/** For each line, its runs of text in one style. A style carries over from line to line. */
function runsOf(screen) {
  let style = {};
  return screen.split("\n").map((line) => {
    let column = 0;
    return line.split("\x1b[").map((piece, place) => {
      const [, codes, text] = place === 0 ? ["", "", piece] : /^([\d;]*)m(.*)/.exec(piece);
      if (place > 0) style = restyled(style, codes.split(";").map(Number));
      column += text.length;
      return { ...style, text, column: column - text.length };
    });
  });
}

function restyled(style, [code, ...rest]) {
  if (code === undefined) return style;
  if (code === 38 || code === 48) {
    return restyled({ ...style, [code === 38 ? "color" : "fill"]: `rgb(${rest.slice(1, 4)})` }, rest.slice(4));
  }
  const change = { 1: { bold: true }, 22: { bold: false }, 39: { color: undefined }, 49: { fill: undefined } }[code];
  return restyled(code === 0 ? {} : { ...style, ...change }, rest);
}

function draw({ text, column, color = FOREGROUND, fill, bold }, row) {
  const [x, y, width] = [MARGIN + column * CELL, MARGIN + row * LINE, text.length * CELL];
  const box = `<rect x="${x.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${LINE}" fill="${fill}"/>`;
  // Each word is placed by itself, so that columns line up in any font.
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const place = `x="${(x + index * CELL).toFixed(1)}" y="${y + 14}" textLength="${(word.length * CELL).toFixed(1)}"`;
    const escaped = word.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    return `<text ${place} fill="${color}"${bold ? ' font-weight="bold"' : ""}>${escaped}</text>`;
  });
  return (fill && text ? box : "") + words.join("");
}

const rows = await capture();
const [width, height] = [Math.ceil(COLUMNS * CELL + 2 * MARGIN), rows.length * LINE + 2 * MARGIN];
const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>Signal Grep in Pi: a summary, a page of matches and an inspection</title>
<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>
<g font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" shape-rendering="crispEdges">
${rows.map((runs, row) => runs.map((run) => draw(run, row)).join("")).join("\n")}
</g>
</svg>
`;
mkdirSync(join(root, "docs/images"), { recursive: true });
writeFileSync(join(root, "docs/images/terminal.svg"), svg);
