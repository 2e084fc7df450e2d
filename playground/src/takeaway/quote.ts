// A recipe's text, which may be a stranger's, as a literal that stays text in each language.

/** A terminal would act on control characters, and rustc refuses those that reorder text. */
const printable = (text: string): string =>
  text.replace(/\r\n?/g, "\n").replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, " ");

/** One word of a POSIX shell. */
export const shellWord = (text: string): string =>
  /^[\w.,:=+-]+$/.test(text) ? text : `'${printable(text).replaceAll("'", "'\\''")}'`;

export function rustString(text: string): string {
  const escaped = printable(text).replace(/["\\]/g, "\\$&");
  return `"${escaped}"`;
}

export function pythonString(text: string): string {
  const escaped = printable(text).replace(/["\\]/g, "\\$&");
  return escaped.includes("\n") ? `"""\\\n${escaped}"""` : `"${escaped}"`;
}
