// `axsnap/browser`.

import { api, nativeEngine } from "./backend.js";
import type { Answer, EngineBrowser } from "./engine.js";
import { AxsnapError } from "./error.js";
import { optionsJson, stringArgument, wellFormedJson } from "./input.js";
import type { Format } from "./types.js";

type Optional<T> = { [Name in keyof T]?: T[Name] | null | undefined };

/** The options of `axsnap mcp`, in camel case. A flag that may be repeated takes an array. */
export type BrowserOptions = Optional<{
  /** The most tokens in a reply. 4,000 by default. */
  maxTokens: number;
  /** How pages are written. `compact` by default. */
  format: Format;
  /** `file` writes each view to a file that the reply names. */
  delivery: "inline" | "file";
  /** The folder for those files. By default a temporary one. */
  outputDir: string;
  /** The browser to launch. By default `AXSNAP_BROWSER`, or else Chromium, Chrome or Edge. */
  browser: string;
  browserArg: readonly string[];
  /** Attaches to the running browser at this address instead of launching one. */
  cdp: string;
  headed: boolean;
  /** 1280 by 720 by default. */
  viewport: readonly [width: number, height: number];
  /** Keeps the browser's profile in this folder. */
  profile: string;
  /** Loads cookies and local storage from this file, and saves them there at the end. */
  storageState: string;
  /** Seconds that a call may take. 30 by default. */
  timeout: number;
  /** If any is given, pages and frames load only from these origins. */
  allowOrigin: readonly string[];
  /** Schemes that are allowed beside `http` and `https`. */
  allowScheme: readonly string[];
  /** Folders whose files may be uploaded. */
  allowUpload: readonly string[];
  /** The folder for downloads. Without one they are refused. */
  allowDownload: string;
  /** Offers the tool `evaluate`, which runs the model's scripts in the page. */
  allowScript: boolean;
  /** A dotenv file, whose values the model enters as `secret:NAME` and is never shown. */
  secrets: string;
}>;

/** One tool, as a model's API takes it. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly inputSchema: { type: "object"; properties: Record<string, object>; required?: string[] };
}

/** What a tool answered. It is the same as over MCP. */
export interface Reply {
  readonly text: string;
  /** If so, `text` tells the model why, and what to try. */
  readonly failed: boolean;
  /** A stable name for the failure, such as `STALE_REF`. */
  readonly code: string | null;
  /** The o200k tokens of `text`, counted when read. */
  readonly tokens: number;
  /** A screenshot, as PNG. */
  readonly image: Uint8Array | null;
}

/** Those that are closed when Node runs out of work, so that their storage state is saved. */
const open = new Set<Browser>();

function closeAll(): void {
  for (const browser of open) void browser.close();
}

/** A browser with axsnap's tools. Calls take turns. It ends with this process, at the latest. */
export class Browser {
  /** What to offer to a model. */
  readonly tools: readonly Tool[];
  readonly #inner: EngineBrowser;
  #closing: Promise<void> | undefined;

  private constructor(options: BrowserOptions | undefined) {
    try {
      this.#inner = new (nativeEngine("axsnap/browser").Browser)(optionsJson(options));
    } catch (error) {
      const { code, message } = error as Error & { code?: string };
      throw error instanceof AxsnapError ? error : failure({ code: code ?? "", text: message });
    }
    this.tools = this.#inner.tools() as Tool[];
  }

  /** Starts a browser, or attaches to one if `cdp` is given. */
  static async launch(options?: BrowserOptions): Promise<Browser> {
    const browser = new Browser(options);
    const answer = await new Promise<Answer>((done) => browser.#inner.start(done));
    if (answer.code) throw failure(answer);
    if (open.size === 0) process.on("beforeExit", closeAll);
    open.add(browser);
    return browser;
  }

  /**
   * Runs a tool. A failure is a reply too, since the model has to read it. Aborting `signal` cancels
   * the call and leaves the browser usable.
   */
  async call(
    tool: string,
    input?: unknown,
    options?: { signal?: AbortSignal | null | undefined },
  ): Promise<Reply> {
    const signal = options?.signal;
    signal?.throwIfAborted();
    let cancel = (): void => {};
    const { text, code, png } = await new Promise<Answer>((done) => {
      const json = wellFormedJson(input ?? {});
      const call = api.call(() => this.#inner.call(stringArgument("tool", tool), json, done));
      cancel = () => call.cancel();
      signal?.addEventListener("abort", cancel);
    });
    signal?.removeEventListener("abort", cancel);
    signal?.throwIfAborted();
    return {
      text,
      failed: code !== undefined,
      code: code ?? null,
      get tokens() {
        return api.countTokens(text);
      },
      image: png ?? null,
    };
  }

  /** Ends the calls that are under way, saves what is to be kept, and closes the browser. */
  close(): Promise<void> {
    open.delete(this);
    if (open.size === 0) process.off("beforeExit", closeAll);
    this.#closing ??= new Promise<Answer>((done) => this.#inner.close(done)).then((answer) => {
      if (answer.code) throw failure(answer);
    });
    return this.#closing;
  }
}

function failure({ code, text }: Answer): AxsnapError {
  return new AxsnapError(code === "INVALID_ARGUMENT" ? code : "BROWSER_FAILED", text);
}
