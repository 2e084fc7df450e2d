import { signal } from "@preact/signals";

/** The message on the stage, if any. */
export const notice = signal<string | null>(null);

export function notify(message: string | null): void {
  notice.value = message;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export const listed = (names: string[]): string =>
  new Intl.ListFormat("en-GB").format(new Set(names));
