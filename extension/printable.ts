// Control characters, line separators and the marks that reorder text.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const CONTROL_PICTURES = 0x2400;

/** `text` as one line that a terminal shows and never obeys: an escape becomes ␛, a newline ␊. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    if (character === "\t") return "  ";
    return character < " " ? String.fromCharCode(CONTROL_PICTURES + character.charCodeAt(0)) : "\ufffd";
  });
}

export const printableLines = (text: string): string[] => text.split(/\r?\n/).map(printable);
