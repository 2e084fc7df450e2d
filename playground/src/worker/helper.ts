// The page's side of a worker.

import { type Remote, wrap } from "comlink";
import type { Jobs } from "./jobs.js";

/** The one that the page unpacked and is running. */
const scriptUrl = document.querySelector<HTMLScriptElement>("script[src]")?.src ?? "";

/** What a job is rejected with when its helper is stopped. */
export class Stopped extends Error {}

/** A worker that starts when it is first needed, and can be stopped in mid-job. */
export class Helper {
  #running: { worker: Worker; jobs: Remote<Jobs> } | undefined;
  readonly #waiting = new Set<(error: Error) => void>();

  run<T>(job: (jobs: Remote<Jobs>) => Promise<T>): Promise<T> {
    this.#running ??= this.#start();
    const { jobs } = this.#running;
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      job(jobs)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  stop(reason: Error = new Stopped()): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const reject of this.#waiting) reject(reason);
    this.#waiting.clear();
  }

  #start(): { worker: Worker; jobs: Remote<Jobs> } {
    const worker = new Worker(scriptUrl);
    worker.onerror = (event) => this.stop(new Error(event.message || "a worker could not start"));
    return { worker, jobs: wrap<Jobs>(worker) };
  }
}

/** Runs `job` on one input at a time, skipping all but the last of those that came meanwhile. */
export function latestOnly<T>(job: (input: T) => Promise<void>): (input: T) => void {
  let next: { input: T } | undefined;
  let isRunning = false;
  return async (input) => {
    next = { input };
    if (isRunning) return;
    isRunning = true;
    try {
      while (next !== undefined) {
        const taken = next.input;
        next = undefined;
        await job(taken);
      }
    } finally {
      isRunning = false;
    }
  };
}
