// The other files that a recipe may read.

/**
 * Texts by path, or a function that gives the text at a path. A path is from the recipe's own folder,
 * with `/` between its parts. It may be absolute or start with `..`, so a function that reads the
 * disk for a stranger's recipe must check it.
 */
export type Sources = Readonly<Record<string, string>> | ((path: string) => string | undefined);

/**
 * Answers the compiler, and remembers what it gave.
 * @internal
 */
export class Reader {
  readonly texts: Record<string, string> = {};
  readonly #sources: Sources;

  constructor(sources: Sources = {}) {
    if (sources instanceof Map || !["object", "function"].includes(typeof sources)) {
      throw new TypeError('files: give a function, or texts as in { "shapes.worley": text }');
    }
    this.#sources = sources;
  }

  /** The compiler takes a thrown string as the reason, and reports it where the file is named. */
  read(path: string): string {
    let text: unknown;
    try {
      text = typeof this.#sources === "function" ? this.#sources(path) : this.#sources[path];
    } catch (error) {
      throw error instanceof Error ? error.message : String(error);
    }
    if (text === undefined) throw "it is not among the `files` that this recipe was given";
    if (typeof text !== "string") throw "`files` must give a string, and at once";
    this.texts[path] = text;
    return text;
  }
}
