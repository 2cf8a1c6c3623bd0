// One live page, whatever carries its CDP calls.

import { Lent } from "./api.js";
import { api, host } from "./backend.js";
import { Carrier, type Reached, type Send, type Want } from "./carrier.js";
import { AxsnapError } from "./error.js";
import { optionsJson, stringArgument } from "./input.js";
import type {
  FindOptions,
  Limits,
  LocateOptions,
  Observer,
  ObserverOptions,
  Snapshot,
  View,
} from "./types.js";

/** The observer's options, and how the page is read. */
export interface AttachOptions extends ObserverOptions {
  /** The largest page that is accepted. */
  limits?: Limits | null | undefined;
  /** Milliseconds that one call may take. 30,000 by default. */
  timeout?: number | null | undefined;
  /** Whether a large page is re-read only where it changed. True by default. */
  incremental?: boolean | null | undefined;
  /**
   * Whether `observe` first waits for the page to settle, and tells of dialogs, pop-ups and messages
   * that came and went. False by default.
   */
  settle?: boolean | null | undefined;
  /** The observer to use, in place of its options. Tabs whose observers are siblings share no ref. */
  observer?: Observer | null | undefined;
}

/** A live page. Every method reads it afresh, and calls run one at a time, in order. */
export interface Tab<ElementHandle> {
  /** Holds this tab's refs, and what was last shown. */
  readonly observer: Observer;
  /** The cheapest view that keeps the agent's picture true. With the option `settle`, it waits. */
  observe(): Promise<View>;
  /** The whole page if it fits the budget, else its outline. Never a diff. */
  show(): Promise<View>;
  /** The best matches for an exact string or a plain question. */
  find(query: string, options?: FindOptions): Promise<View>;
  /** The page with the observer's refs, for `render` and `outline`. It counts as not shown. */
  snapshot(): Promise<Snapshot>;
  /** A capture file, with frames and DOM hints and without secrets, for `Snapshot.parse` or the command. */
  capture(): Promise<Uint8Array>;
  /**
   * The element of a ref or another target, such as `Delete in INV-0058`, in any frame. A name
   * is waited for briefly. Rejects with `STALE_REF` if the ref has ended. `purpose` tells a field
   * from a button of the same name, as the tools do.
   */
  element(target: string, options?: LocateOptions): Promise<ElementHandle>;
  /** Scrolls a target into view, and gives its middle in CSS pixels from the viewport's corner. */
  point(target: string, options?: LocateOptions): Promise<{ x: number; y: number }>;
  /** Closes the CDP sessions that axsnap opened. The page stays open. Closing it does this too. */
  detach(): Promise<void>;
}

/** Finds a target, and lets `use` have it before the tab's next call. */
export type Reach = <T>(target: string, want: Want, use: (it: Reached) => T) => Promise<Awaited<T>>;

/** Has `listener` called with the parameters of each such CDP event of the tab. */
// biome-ignore lint/suspicious/noExplicitAny: CDP clients type the names of events themselves
export type Listen = (event: any, listener: (params: unknown) => void) => unknown;

/** What differs between the ways to drive a page. */
export interface Driver<H> {
  send: Send;
  sessionId?: string | null | undefined;
  element(target: string, reach: Reach, timeout: number): Promise<H>;
  open?(): Promise<void>;
  on?: Listen | null | undefined;
  close?(timeout: number): Promise<void>;
}

/** Above this, `setTimeout` fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export async function attachTab<H>(driver: Driver<H>, options?: AttachOptions): Promise<Tab<H>> {
  const { limits, incremental, settle, timeout: given, observer: own, ...rest } = options ?? {};
  if (!(typeof (given ?? 1) === "number" && (given ?? 1) > 0)) {
    const message = `option timeout must be a number of milliseconds above 0, not ${given}`;
    throw new AxsnapError("INVALID_ARGUMENT", message);
  }
  if (typeof (settle ?? false) !== "boolean") {
    throw new AxsnapError("INVALID_ARGUMENT", `option settle must be true or false, not ${settle}`);
  }
  if (own && optionsJson(rest) !== "{}") {
    const message = `option observer has its own options; leave out ${Object.keys(rest).join(", ")}`;
    throw new AxsnapError("INVALID_ARGUMENT", message);
  }
  const observer = own ?? new api.Observer(rest);
  api.innerOf(observer);
  const timeout = Math.min(given ?? 30_000, LONGEST_TIMEOUT_MS);
  const { send, sessionId } = driver;
  const carrier = new Carrier(send, observer, { limits, incremental, timeout, sessionId });
  await driver.open?.();
  for (const event of host.engine().facts().events) {
    driver.on?.(event, (params) => carrier.event(event, params));
  }
  if (settle) {
    await carrier.run({ job: "watch" }).catch(async (error: unknown) => {
      await driver.close?.(timeout);
      throw error;
    });
  }
  return new LiveTab(observer, carrier, driver, { timeout, settle: settle ?? false });
}

class LiveTab<H> implements Tab<H> {
  readonly observer: Observer;
  /** One for the tab's life: it remembers the last read, and asks only for what changed. */
  readonly #carrier: Carrier;
  readonly #driver: Driver<H>;
  readonly #timeout: number;
  readonly #settles: boolean;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    observer: Observer,
    carrier: Carrier,
    driver: Driver<H>,
    options: { timeout: number; settle: boolean },
  ) {
    this.observer = observer;
    this.#carrier = carrier;
    this.#driver = driver;
    this.#timeout = options.timeout;
    this.#settles = options.settle;
  }

  observe(): Promise<View> {
    return this.#inTurn(async () => {
      await this.#carrier.run({ job: this.#settles ? "settle" : "read" });
      return api.viewBy(this.observer, (inner) => this.#carrier.plan.observe(inner));
    });
  }

  show(): Promise<View> {
    return this.#read((page) => {
      this.observer.track(page);
      return this.observer.show();
    });
  }

  find(query: string, options?: FindOptions): Promise<View> {
    return this.#read((page) => {
      this.observer.track(page);
      return this.observer.find(query, options);
    });
  }

  snapshot(): Promise<Snapshot> {
    return this.#read((page) => this.observer.track(page));
  }

  capture(): Promise<Uint8Array> {
    return this.#read(() => api.call(() => this.#carrier.plan.capture()));
  }

  element(target: string, options?: LocateOptions): Promise<H> {
    return this.#driver.element(target, this.#reach(options), this.#timeout);
  }

  point(target: string, options?: LocateOptions): Promise<{ x: number; y: number }> {
    return this.#reach(options)(target, "point", ({ point: [x, y] }) => ({ x, y }));
  }

  detach(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#carrier.run({ job: "detach" });
      await this.#driver.close?.(this.#timeout);
    });
  }

  #reach(options: LocateOptions | undefined): Reach {
    return (target, want, use) =>
      this.#inTurn(async () => {
        stringArgument("target", target);
        const purpose = options?.purpose;
        const { reached } = await this.#carrier.run({ job: "reach", target, want, purpose });
        return use(reached as Reached);
      });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<Awaited<T>> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result as Promise<Awaited<T>>;
  }

  #read<T>(use: (page: Lent) => T): Promise<T> {
    return this.#inTurn(async () => {
      await this.#carrier.run({ job: "read" });
      const page = api.call(() => this.#carrier.plan.finish());
      try {
        return use(new Lent(page));
      } finally {
        page.free();
      }
    });
  }
}
