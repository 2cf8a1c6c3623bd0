// Carries the engine's CDP requests to a page and to its out-of-process frames.

import type { CdpRequest, EngineReader } from "./engine.js";
import { messageOf } from "./error.js";
import { inputBytes } from "./input.js";

export interface Session {
  send(method: string, params?: object): Promise<unknown>;
  detach(): Promise<void>;
}

/** A frame that hangs is marked unreadable after this long, so that the page can still be read. */
const FRAME_TIMEOUT_MS = 5000;

/** Errors that mean the session is of no further use, unlike CDP's routine refusals. */
const CLOSED = /closed|detached|session with given id not found/i;

export class Sessions {
  readonly #main: Session;
  readonly #openFrame: (target: string) => Promise<Session>;
  /** Kept between reads, since the reader's remote objects live in them. */
  readonly #frames = new Map<string, Promise<Session>>();
  #isDetached = false;

  constructor(main: Session, openFrame: (target: string) => Promise<Session>) {
    this.#main = main;
    this.#openFrame = openFrame;
  }

  async send(target: string | null, method: string, params: object): Promise<unknown> {
    if (this.#isDetached) throw new Error("the tab was detached");
    if (target === null) return this.#main.send(method, params);
    try {
      return await this.#sendToFrame(target, method, params);
    } catch (error) {
      // A frame that left its process and came back has the same id, but needs a new session.
      if (this.#isDetached || !CLOSED.test(messageOf(error))) throw error;
      return this.#sendToFrame(target, method, params);
    }
  }

  async #sendToFrame(target: string, method: string, params: object): Promise<unknown> {
    const opening = this.#frames.get(target) ?? this.#openFrame(target);
    this.#frames.set(target, opening);
    let session: Session | undefined;
    try {
      session = await opening;
      return await session.send(method, params);
    } catch (error) {
      const isUseless = !session || CLOSED.test(messageOf(error));
      if (isUseless && this.#frames.get(target) === opening) this.#frames.delete(target);
      throw error;
    }
  }

  /** Runs one read to its end. Failures go to the reader, which knows the ones that matter. */
  async read(reader: EngineReader, timeout: number): Promise<void> {
    const deadline = performance.now() + timeout;
    const carry = async ({ id, target, method, params }: CdpRequest): Promise<void> => {
      const left = deadline - performance.now();
      try {
        const wait = target === null ? left : Math.min(left / 2, FRAME_TIMEOUT_MS);
        reader.reply(id, inputBytes(await within(wait, this.send(target, method, params))));
      } catch (error) {
        reader.fail(id, messageOf(error));
      }
    };
    const unused = new Set(this.#frames.keys());
    reader.start();
    for (;;) {
      const batch = JSON.parse(reader.requests()) as CdpRequest[];
      if (batch.length === 0) break;
      for (const { target } of batch) unused.delete(target ?? "");
      await Promise.all(batch.map(carry));
    }
    for (const target of unused) {
      void close(this.#frames.get(target));
      this.#frames.delete(target);
    }
  }

  async detach(timeout: number): Promise<void> {
    const closing = Promise.all([this.#main, ...this.#frames.values()].map(close));
    this.#frames.clear();
    this.#isDetached = true;
    // Playwright waits for a page that is blocked. Its session then closes when the page goes on.
    await within(Math.min(timeout, FRAME_TIMEOUT_MS), closing).catch(() => {});
  }
}

async function close(session: Session | Promise<Session> | undefined): Promise<void> {
  try {
    await (await session)?.detach();
  } catch {
    // A session whose page or frame is gone refuses, and is detached already.
  }
}

export async function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expiry = new Promise<never>((_, reject) => {
    const message = "the page did not answer in time; it may be busy, or showing a dialog";
    timer = setTimeout(() => reject(new Error(message)), Math.max(milliseconds, 0));
  });
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}
