// Runs in the page's own world before its scripts, and notes the work that they schedule.
//
// CDP tells nothing of timers, so the functions that start work are wrapped. A wrapper passes on
// every argument and result, and adds no name to the page.

import { ANSWER, askTracker, QUESTION, Work } from "./report.js";
import { cancel, noteInput, noteSlice, run, schedule, type Task, workSince } from "./tasks.js";

/** How long an answer of the browser, such as a hash or a body, is waited for. */
const LONGEST_ANSWER = 5000;
const INPUTS = ["click", "dblclick", "keydown", "input", "change", "focusout", "drop"];

type Callable = (...given: unknown[]) => unknown;
type Trap = (original: Callable, self: unknown, given: unknown[]) => unknown;

const { apply } = Reflect;
const sourceOf = Function.prototype.toString;

/** A proxy keeps the function's name and length, and prints as native code. */
function wrap(owner: object | undefined, names: string, trap: Trap): void {
  const members = owner as Record<string, Callable | undefined> | undefined;
  for (const name of names.split(" ")) {
    const original = members?.[name];
    if (members && original) members[name] = new Proxy(original, { apply: trap });
  }
}

/** Wraps a function that takes a callback and gives an id. Those of one `tasks` share their ids. */
function wrapScheduler(name: string, tasks: Map<unknown, Task>): void {
  const [repeats, isFrame] = [name === "setInterval", name === "requestAnimationFrame"];
  wrap(window, name, (original, self, given) => {
    const [callback, time] = given;
    if (typeof callback !== "function") return apply(original, self, given);
    const isTimed = !isFrame && (typeof time === "number" || typeof time === "string");
    const delay = (isTimed && Number(time)) || 0;
    given[0] = function (this: unknown, ...passed: unknown[]) {
      if (!repeats) tasks.delete(id);
      run(task, repeats ? delay : undefined);
      return apply(callback, this, passed);
    };
    const id = apply(original, self, given);
    const source: string = apply(sourceOf, callback, []);
    const task = schedule(`${isFrame ? "frame" : "timer"} ${source.slice(0, 200)}`, delay);
    tasks.set(id, task);
    return id;
  });
}

function wrapTimers(starts: string, ends: string): void {
  const tasks = new Map<unknown, Task>();
  for (const name of starts.split(" ")) wrapScheduler(name, tasks);
  wrap(window, ends, (original, self, given) => {
    const id = typeof given[0] === "string" ? Number(given[0]) : given[0];
    cancel(tasks.get(id));
    tasks.delete(id);
    return apply(original, self, given);
  });
}

function expect(kind: string, ifLate: Task["ifLate"], patience?: number): Task {
  const task = Object.assign(schedule(kind, 0), { ifLate });
  if (patience) task.deadline = task.due + patience;
  return task;
}

/** `finally` leaves a rejection unhandled, as it was. */
function wrapPromises(
  owner: object | undefined,
  names: string,
  begin: (given: unknown[], self: unknown) => Task,
) {
  wrap(owner, names, (original, self, given) => {
    const promise = apply(original, self, given) as Promise<unknown>;
    const task = begin(given, self);
    return promise.finally(() => run(task));
  });
}

/** Wraps methods after which their object fires an event. One that never does is not waited for. */
function wrapEvents(
  owner: object | undefined,
  names: string,
  event: string,
  ports?: WeakSet<object>,
) {
  const unanswered = new WeakMap<object, Task>();
  wrap(owner, names, (original, self, given) => {
    const [result, target] = [apply(original, self, given), self as EventTarget];
    if (ports && !ports.has(target)) {
      if (window.event?.type === "message") noteSlice();
    } else if (!unanswered.has(target)) {
      const task = expect(event, "forget");
      unanswered.set(target, task);
      const answered = () => unanswered.delete(target) && run(task);
      target.addEventListener(event, answered, { once: true });
    }
    return result;
  });
}

/** The ports of shared workers. Any other port's message is taken to stay in this page. */
function sharedPorts(): WeakSet<object> {
  const ports = new WeakSet<object>();
  const workers = globalThis.SharedWorker?.prototype;
  const port = workers && Object.getOwnPropertyDescriptor(workers, "port");
  wrap(port, "get", (original, self) => {
    const found = apply(original, self, []) as MessagePort;
    ports.add(found);
    return found;
  });
  if (port) Object.defineProperty(workers, "port", port);
  return ports;
}

/** Starts tracking, unless another host has. */
export function track(): void {
  if (askTracker(0) !== undefined) return;
  const Answer = CustomEvent;
  const clock = performance;
  const untracked = document.documentElement ? Work.untracked : 0;
  clock.addEventListener(QUESTION, (event) => {
    const [since, slicedSince] = String((event as CustomEvent).detail).split(" ");
    const detail = workSince(Number(since), Number(slicedSince)) | untracked;
    clock.dispatchEvent(new Answer(ANSWER, { detail }));
  });
  for (const type of INPUTS) {
    addEventListener(type, (event) => event.isTrusted && noteInput(), true);
  }
  wrapTimers("setTimeout setInterval", "clearTimeout clearInterval");
  wrapTimers("requestAnimationFrame", "cancelAnimationFrame");
  wrapPromises(globalThis.Scheduler?.prototype, "postTask", ([, options]) =>
    schedule("task", (options as { delay?: number } | undefined)?.delay ?? 0),
  );
  const answer = (kind: string) => () => expect(kind, "tell", LONGEST_ANSWER);
  const ciphers = "decrypt deriveBits deriveKey digest encrypt generateKey importKey sign verify";
  wrapPromises(globalThis.SubtleCrypto?.prototype, ciphers, answer("cipher"));
  wrapPromises(Blob.prototype, "arrayBuffer bytes text", answer("file"));
  wrapPromises(Response.prototype, "arrayBuffer blob bytes formData json text", (_, self) =>
    expect(`body ${(self as Response).url?.split("?")[0]}`, "tell", LONGEST_ANSWER),
  );
  wrapPromises(ReadableStreamDefaultReader.prototype, "read", () => expect("stream", "tell", 1100));
  wrapEvents(FileReader.prototype, "readAsArrayBuffer readAsDataURL readAsText", "loadend");
  wrapEvents(Worker.prototype, "postMessage", "message");
  wrapEvents(MessagePort.prototype, "postMessage", "message", sharedPorts());
}
