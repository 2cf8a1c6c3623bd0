// One live page, whichever library drives it.

import { Lent } from "./api.js";
import { api, host } from "./backend.js";
import type { EngineReader } from "./engine.js";
import { AxsnapError, messageOf } from "./error.js";
import { type Frame, type Handle, handleOf } from "./handles.js";
import { optionsJson } from "./input.js";
import { type Session, Sessions, within } from "./sessions.js";
import type {
  Element,
  FindOptions,
  Limits,
  Observer,
  ObserverOptions,
  Snapshot,
  View,
} from "./types.js";

/** The observer's options, and how the page is read. */
export interface AttachOptions extends ObserverOptions {
  /** The largest page that is accepted. */
  limits?: Limits | undefined;
  /** Milliseconds that one read may take. 30,000 by default. */
  timeout?: number | undefined;
  /** Whether a large page is re-read only where it changed. True by default. */
  incremental?: boolean | undefined;
}

/** A live page. Every method reads it afresh, and calls run one at a time, in order. */
export interface Tab<ElementHandle> {
  /** Holds this tab's refs, and what was last shown. */
  readonly observer: Observer;
  /** The cheapest view that keeps the agent's picture true. */
  observe(): Promise<View>;
  /** The whole page if it fits the budget, else its outline. Never a diff. */
  show(): Promise<View>;
  /** The best matches for an exact string or a plain question. */
  find(query: string, options?: FindOptions): Promise<View>;
  /** The page with the observer's refs, for `render` and `outline`. It counts as not shown. */
  snapshot(): Promise<Snapshot>;
  /** A capture file, with frames and DOM hints and without secrets, for `Snapshot.parse` or the command. */
  capture(): Promise<Uint8Array>;
  /** The element behind a ref, in any frame. Rejects with `STALE_REF` if the ref has ended. */
  element(ref: string): Promise<ElementHandle>;
  /** Closes axsnap's CDP sessions. The page stays open. Closing the page does this too. */
  detach(): Promise<void>;
}

/** What differs between the libraries. */
export interface Driver {
  openPage(): Promise<Session>;
  openFrame(main: Session, target: string): Promise<Session>;
  mainFrame(): Frame;
}

/** Above this, `setTimeout` fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
/** Tries at an element that the page replaces while its handle is fetched. */
const ATTEMPTS = 3;

export async function attachTab<H>(driver: Driver, options: AttachOptions = {}): Promise<Tab<H>> {
  const { limits, incremental, timeout = 30_000, ...observerOptions } = options;
  if (typeof timeout !== "number" || !(timeout > 0)) {
    const message = `option timeout must be a number of milliseconds above 0, not ${timeout}`;
    throw new AxsnapError("INVALID_ARGUMENT", message);
  }
  const observer = new api.Observer(observerOptions);
  const reader = api.call(
    () => new (host.engine().PageReader)(optionsJson({ limits, incremental })),
  );
  const main = await driver.openPage().catch((cause: unknown) => {
    const message = `cannot open a CDP session, which needs an open page in Chromium: ${messageOf(cause)}`;
    throw new AxsnapError("CAPTURE_FAILED", message, { cause });
  });
  const sessions = new Sessions(main, (target) => driver.openFrame(main, target));
  return new LiveTab<H>(observer, reader, sessions, driver, Math.min(timeout, LONGEST_TIMEOUT_MS));
}

class LiveTab<H> implements Tab<H> {
  readonly observer: Observer;
  /** One for the tab's life: it remembers the last read, and asks only for what changed. */
  readonly #reader: EngineReader;
  readonly #sessions: Sessions;
  readonly #driver: Driver;
  readonly #timeout: number;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    observer: Observer,
    reader: EngineReader,
    sessions: Sessions,
    driver: Driver,
    timeout: number,
  ) {
    this.observer = observer;
    this.#reader = reader;
    this.#sessions = sessions;
    this.#driver = driver;
    this.#timeout = timeout;
  }

  observe(): Promise<View> {
    return this.#inTurn(() => this.#read((page) => this.observer.observe(page)));
  }

  show(): Promise<View> {
    return this.#inTurn(async () => {
      await this.#track();
      return this.observer.show();
    });
  }

  find(query: string, options?: FindOptions): Promise<View> {
    return this.#inTurn(async () => {
      await this.#track();
      return this.observer.find(query, options);
    });
  }

  snapshot(): Promise<Snapshot> {
    return this.#inTurn(() => this.#track());
  }

  capture(): Promise<Uint8Array> {
    return this.#inTurn(async () => {
      await this.#sessions.read(this.#reader, this.#timeout);
      return api.call(() => this.#reader.capture());
    });
  }

  element(ref: string): Promise<H> {
    return this.#inTurn(async () => {
      let element = (this.observer.snapshot ?? (await this.#track())).resolve(ref);
      let cause: unknown = new Error("the page keeps replacing it");
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const handle = await within(this.#timeout, this.#handle(element)).catch(
          (error: unknown) => {
            cause = error;
          },
        );
        // The ref is checked after the handle is taken, not before: a navigation in between would
        // let the old node id reach another element.
        let isCurrent = false;
        try {
          const now = (await this.#track()).resolve(ref);
          isCurrent =
            now.backendNodeId === element.backendNodeId && now.frameId === element.frameId;
          element = now;
        } finally {
          if (!isCurrent) handle?.dispose().catch(() => {});
        }
        if (handle && isCurrent) return handle as H;
      }
      const message = `cannot reach the element of ${ref}: ${messageOf(cause)}; observe the page again`;
      throw new AxsnapError("CAPTURE_FAILED", message, { cause });
    });
  }

  detach(): Promise<void> {
    return this.#inTurn(() => this.#sessions.detach(this.#timeout));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #read<T>(use: (page: Lent) => T): Promise<T> {
    await this.#sessions.read(this.#reader, this.#timeout);
    const page = api.call(() => this.#reader.finish());
    try {
      return use(new Lent(page));
    } finally {
      page.free();
    }
  }

  #track(): Promise<Snapshot> {
    return this.#read((page) => this.observer.track(page));
  }

  async #handle({ backendNodeId, frameId }: Element): Promise<Handle> {
    const route = frameId === null ? null : this.#reader.frame(frameId);
    if (backendNodeId === null || !route) throw new Error("it has no node in the DOM");
    const node = { target: route.target, backendNodeId };
    return handleOf(this.#sessions, this.#driver.mainFrame(), node, route.owners);
  }
}
