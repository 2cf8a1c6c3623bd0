// `axsnap/browser`.

/// <reference lib="esnext.disposable" preserve="true" />

import { api, nativeEngine } from "./backend.js";
import type { Answer, EngineBrowser } from "./engine.js";
import { AxsnapError, type ErrorCode } from "./error.js";
import { optionsJson, stringArgument, wellFormedJson } from "./input.js";
import type { InputSchema, ProviderTools } from "./providers.js";
import type { Format, Snapshot } from "./types.js";

export type { ProviderTools };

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
  /** Loads cookies and local storage from this file, and saves them there when they change. */
  storageState: string;
  /** Seconds that a call may take. 30 by default. */
  timeout: number;
  /** If any is given, pages and frames load only from these origins. */
  allowOrigin: readonly string[];
  /** Origins whose certificate is trusted even if it is bad. */
  allowBadCertificate: readonly string[];
  /** Extra headers, each for one origin: `https://example.com X-Key: value`. */
  header: readonly string[];
  /** The address of a proxy, which may hold a login. */
  proxy: string;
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

/** One tool, as MCP lists it. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: InputSchema;
}

/** An address, or HTML with the address that its relative links start from. */
export type PageSource = string | URL | { html: string; url?: string | URL | null | undefined };

export type ReadOptions = Optional<{
  /** Reads a page that came with an HTTP status of 400 or more, instead of failing. */
  anyStatus: boolean;
  signal: AbortSignal;
}>;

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
  /** For frameworks that take a JSON Schema. `toolsFor` gives what a provider's own SDK takes. */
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
    this.tools = this.#inner.tools("{}") as Tool[];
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

  /** The value of `tools` for a provider's API. `strict` is OpenAI's strict mode. */
  toolsFor<Provider extends keyof ProviderTools>(
    provider: Provider,
    options?: { strict?: boolean | null | undefined },
  ): ProviderTools[Provider] {
    const format = optionsJson({ ...options, provider: stringArgument("provider", provider) });
    return api.call(() => this.#inner.tools(format)) as ProviderTools[Provider];
  }

  /**
   * Runs a tool on an object of arguments, or on their JSON text. A failure is a reply too, since
   * the model has to read it. Aborting `signal` cancels the call and leaves the browser usable.
   */
  async call(
    tool: string,
    input?: unknown,
    options?: { signal?: AbortSignal | null | undefined },
  ): Promise<Reply> {
    const { text, code, png } = await answerTo(
      (done) => this.#inner.call(stringArgument("tool", tool), wellFormedJson(input ?? {}), done),
      options?.signal,
    );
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

  /**
   * Reads a page in a tab of its own, with this browser's logins. Any number of reads may be under
   * way at once. A page that does not load, or is a 404, rejects with `PAGE_FAILED`.
   */
  async read(source: PageSource, options?: ReadOptions): Promise<Snapshot> {
    const { signal, ...rest } = options ?? {};
    const given = typeof source === "string" || source instanceof URL ? { url: source } : source;
    const json = wellFormedJson(JSON.parse(optionsJson({ ...given, ...rest })));
    const answer = await answerTo((done) => this.#inner.read(json, done), signal);
    if (!answer.page) throw failure(answer, "PAGE_FAILED");
    return api.Snapshot.parse(answer.page);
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

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

let shared: Promise<Browser> | undefined;

/** As `Browser.read`, in one browser with default options that starts when it is first needed. */
export async function read(source: PageSource, options?: ReadOptions): Promise<Snapshot> {
  // Node may run out of work, which closes the browser, and then be given more.
  const known = shared;
  const browser = await known?.catch(() => undefined);
  if (shared === known && !(browser && open.has(browser))) shared = Browser.launch();
  return ((await shared) as Browser).read(source, options);
}

async function answerTo(
  begin: (done: (answer: Answer) => void) => { cancel(): void },
  signal: AbortSignal | null | undefined,
): Promise<Answer> {
  signal?.throwIfAborted();
  let cancel = (): void => {};
  const answer = await new Promise<Answer>((done) => {
    const call = api.call(() => begin(done));
    cancel = () => call.cancel();
    signal?.addEventListener("abort", cancel);
  });
  signal?.removeEventListener("abort", cancel);
  signal?.throwIfAborted();
  return answer;
}

/** What each of the tools' codes is thrown as. Any other is `usual`. */
const THROWN: Record<string, ErrorCode> = {
  INVALID_ARGUMENT: "INVALID_ARGUMENT",
  LIMIT_EXCEEDED: "LIMIT_EXCEEDED",
  LAUNCH: "BROWSER_FAILED",
};

function failure({ code, text, status }: Answer, usual: ErrorCode = "BROWSER_FAILED"): AxsnapError {
  return new AxsnapError(THROWN[code ?? ""] ?? usual, text, { status });
}
