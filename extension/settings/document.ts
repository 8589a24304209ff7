import { applyEdits, modify, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

const BOM = "\ufeff";

/** JSON with comments, edited in place so that all that the user wrote is kept. */
export class JsonDocument {
  readonly #bom: string;
  readonly #body: string;
  readonly #root: Node | undefined;
  /** The first reason why the text is not a JSON object. */
  readonly fault: { line: number; name: string } | undefined;

  constructor(text: string) {
    this.#bom = text.startsWith(BOM) ? BOM : "";
    this.#body = text.slice(this.#bom.length);
    const errors: ParseError[] = [];
    this.#root = parseTree(this.#body, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) this.fault = { line: this.#lineOf(errors[0]), name: printParseErrorCode(errors[0].error) };
    else if (this.#root && this.#root.type !== "object")
      this.fault = { line: this.#lineOf(this.#root), name: "ObjectExpected" };
  }

  get text(): string {
    return this.#bom + this.#body;
  }

  lineAt(path: string[]): number {
    return this.#lineOf(this.find(path) ?? { offset: 0 });
  }

  #lineOf({ offset }: { offset: number }): number {
    return this.#body.slice(0, offset).split(/\r\n?|\n/).length;
  }

  /** The value at `path`. Of repeated keys the last counts, as in `JSON.parse`. */
  find(path: string[]): Node | undefined {
    let nodes = this.#root ? [this.#root] : [];
    for (const key of path) {
      const properties = nodes.flatMap((node) => (node.type === "object" && node.children) || []);
      nodes = properties.flatMap(({ children = [] }) => (children[0]?.value === key ? children.slice(1) : []));
    }
    return nodes.at(-1);
  }

  with(path: string[], value: unknown): JsonDocument {
    const node = this.find(path);
    const indent = /^[ \t]+(?=")/m.exec(this.#body)?.[0] ?? "  ";
    const edits = node
      ? [{ offset: node.offset, length: node.length, content: JSON.stringify(value) }]
      : modify(this.#body, path, value, {
          formattingOptions: { insertSpaces: !indent.includes("\t"), tabSize: indent.length },
          // At the end, a new key would come between the last one and the comment on its line.
          getInsertionIndex: () => 0,
        });
    return new JsonDocument(this.#bom + applyEdits(this.#body, edits));
  }
}
