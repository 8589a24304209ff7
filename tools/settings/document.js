/** @import { Node, ParseError } from "jsonc-parser" */
import { applyEdits, modify, parseTree, printParseErrorCode } from "jsonc-parser";

const BOM = "\ufeff";

/** JSON with comments, edited in place so that all that the user wrote is kept. */
export class JsonDocument {
  #bom;
  #body;
  #root;
  /**
   * The first reason why the text is not a JSON object.
   * @type {{ line: number, name: string } | undefined}
   */
  syntaxError;

  /** @param {string} text */
  constructor(text) {
    this.#bom = text.startsWith(BOM) ? BOM : "";
    this.#body = text.slice(this.#bom.length);
    /** @type {ParseError[]} */
    const errors = [];
    this.#root = parseTree(this.#body, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) {
      this.syntaxError = { line: this.#lineOf(errors[0].offset), name: printParseErrorCode(errors[0].error) };
    } else if (this.#root && this.#root.type !== "object") {
      this.syntaxError = { line: this.#lineOf(this.#root.offset), name: "ObjectExpected" };
    }
  }

  get text() {
    return this.#bom + this.#body;
  }

  /** @param {string[]} path */
  lineAt(path) {
    return this.#lineOf(this.find(path)?.offset ?? 0);
  }

  /** @param {number} offset */
  #lineOf(offset) {
    return this.#body.slice(0, offset).split(/\r\n?|\n/).length;
  }

  /**
   * The value at `path`. Of repeated keys the last counts, as in `JSON.parse`.
   * @param {string[]} path
   */
  find(path) {
    return this.#valuesAt(path).at(-1);
  }

  /**
   * The keys of the object at `path`.
   * @param {string[]} path
   * @returns {string[]}
   */
  keysAt(path) {
    return [...new Set(propertiesOf(this.#valuesAt(path)).map(({ key }) => key))];
  }

  /** @param {string[]} path */
  #valuesAt(path) {
    let values = this.#root ? [this.#root] : [];
    for (const step of path) {
      values = propertiesOf(values).flatMap(({ key, value }) => (key === step && value ? [value] : []));
    }
    return values;
  }

  /**
   * A copy in which `path` holds `value`.
   * @param {string[]} path
   * @param {unknown} value
   */
  with(path, value) {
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

/**
 * The properties of those nodes that are objects.
 * @param {Node[]} nodes
 */
function propertiesOf(nodes) {
  const properties = nodes.filter(({ type }) => type === "object").flatMap(({ children = [] }) => children);
  return properties.map(({ children = [] }) => ({ key: children[0]?.value, value: children[1] }));
}
