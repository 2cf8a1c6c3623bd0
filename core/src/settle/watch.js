// Runs in an isolated world. It tells when the DOM last changed, and which messages have appeared.
globalThis.axsnapSettle ??= (() => {
  const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
  const MESSAGES =
    "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],[class*=toast i],[class*=snackbar i]";
  // A spinner is often only a picture that is labelled "Loading…".
  const SPINNER =
    ":is(img,svg,[role=img]):is([alt$='ing...'],[alt$='ing…'],[aria-label$='ing...'],[aria-label$='ing…'])";
  const BUSY = `[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),${SPINNER}`;
  const LONGEST_MESSAGE = 200;
  const MOST_KEPT = 20;
  // A node that has changed this often, for this long and with no longer pause, changes by itself.
  const RESTLESS = { changes: 5, span: 600, pause: 1200 };
  /** How many milliseconds pass between searches of a document that is still being parsed. */
  const SEARCH_PAUSE = 100;
  /** How many milliseconds the elements that describe a canvas may trail its picture. */
  const DESCRIBING = 300;
  /** A canvas that takes the focus is a widget, and no mere picture. */
  const DRAWN_WIDGET = "canvas[tabindex]";

  const pending = globalThis.axsnapPending;
  const firstIn = (top, selector) => (top.matches(selector) ? top : top.querySelector(selector));
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
  const shown = (element) => tidy(element?.innerText);

  const runs = new WeakMap();
  const told = new WeakMap();
  const regions = new Set();
  const spinners = new Set();
  let messages = [];
  let watch;
  let timer;

  function* roots(root = document) {
    yield root;
    // On a large page this is twice as quick as iterating over a list of all elements.
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element = walker.nextNode(); element; element = walker.nextNode())
      if (element.shadowRoot) yield* roots(element.shadowRoot);
  }

  /** Announcements for screen readers are one pixel wide. */
  function isSeen(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true });
  }

  /** Counts a change of a node, and says whether it was changing by itself before this watch. */
  function isRestless(node, now) {
    let run = runs.get(node);
    if (!run || now - run.last > RESTLESS.pause) {
      run = { watch, first: now, changes: 0 };
      runs.set(node, run);
    }
    if (run.watch !== watch) {
      run.restless ||= run.changes >= RESTLESS.changes && run.last - run.first >= RESTLESS.span;
      Object.assign(run, { watch, first: now, changes: 0 });
    }
    if (run.last !== now) run.changes++;
    run.last = now;
    return run.restless;
  }

  function keep(set, element) {
    if (element && set.size < MOST_KEPT) set.add(element);
  }

  function notice(records) {
    const now = performance.now();
    for (const { target, addedNodes, attributeName } of records) {
      const element = target.nodeType === Node.ELEMENT_NODE ? target : target.parentElement;
      if (isRestless(target, now)) continue;
      if (watch) watch.changed = now;
      keep(regions, element?.closest(MESSAGES));
      if (attributeName === "aria-busy") keep(spinners, element);
      // Pages disable a control while they await work that may need no timer, such as a hash.
      if (watch && attributeName === "disabled" && element.disabled) watch.hasDisabled = true;
      for (const added of addedNodes) {
        if (added.nodeType !== Node.ELEMENT_NODE) continue;
        keep(regions, firstIn(added, MESSAGES));
        keep(spinners, firstIn(added, BUSY));
        if (watch && watch.drawn === undefined && firstIn(added, DRAWN_WIDGET)) watch.drawn = now;
      }
    }
    // Reading text forces a layout, so it waits until the page has finished its changes.
    if (regions.size) timer ??= pending.later(readRegions, 30);
  }

  /** No mutation tells of drawing, so a canvas that is new or has the focus is given time. */
  function awaitsDescription() {
    if (document.activeElement?.closest(DRAWN_WIDGET)) watch.drawn ??= performance.now();
    return watch.drawn !== undefined && performance.now() - watch.drawn < DESCRIBING;
  }

  function readRegions() {
    clearTimeout(timer);
    timer = undefined;
    for (const region of regions) {
      const text =
        region.textContent.length < 10 * LONGEST_MESSAGE && isSeen(region) ? shown(region) : "";
      if (text && text.length <= LONGEST_MESSAGE && text !== told.get(region)) messages.push(text);
      told.set(region, text);
    }
    regions.clear();
    messages = messages.slice(-MOST_KEPT);
  }

  /** The browser complains of a field in a bubble outside the page, and gives it the focus. */
  function noteInvalid({ target }) {
    if (!watch) return;
    const name = tidy(
      target.ariaLabel || shown(target.labels?.[0]) || target.placeholder || target.name,
    );
    watch.changed = performance.now();
    watch.complaint ??= () =>
      target.matches(":focus:invalid") ? `${name}: ${target.validationMessage}` : null;
  }

  /** A host that keeps a log of requests asks for passwords, to mask them there. */
  function notePassword(field) {
    if (field.type === "password" && field.value) globalThis.axsnapPassword?.(field.value);
  }

  const observer = new MutationObserver(notice);

  function observe() {
    for (const root of roots()) {
      observer.observe(root, EVERYTHING);
      root.querySelectorAll("input[type=password]").forEach(notePassword);
    }
  }

  /** Hearing of each node from the parser slows a large page's load by a third, so this searches. */
  function followParser() {
    const early = new WeakSet(document.querySelectorAll(BUSY));
    const search = () => {
      watch.changed = performance.now();
      for (const region of document.querySelectorAll(MESSAGES)) keep(regions, region);
    };
    watch = { since: document.timeline.currentTime, changed: performance.now(), search };
    const finish = () => {
      watch.search = undefined;
      observe();
      search();
      readRegions();
      for (const it of document.querySelectorAll(BUSY)) if (!early.has(it)) keep(spinners, it);
    };
    addEventListener("readystatechange", finish, { capture: true, once: true });
  }

  addEventListener("invalid", noteInvalid, true);
  addEventListener("input", (event) => notePassword(event.composedPath()[0]), true);

  return {
    /** Starts to note changes afresh. Call it just before an action. */
    watch(element) {
      watch = { since: document.timeline.currentTime };
      spinners.clear();
      pending.begin();
      observe();
      if (element) observer.observe(element.getRootNode(), EVERYTHING);
    },

    /** With `isFirst`, or in a document that was not watched, it starts as if after a change. */
    look(isFirst) {
      if (!watch && document.readyState === "loading") followParser();
      else if (isFirst || !watch) {
        this.watch();
        watch.changed = performance.now();
      }
      if (performance.now() - watch.changed >= SEARCH_PAUSE) watch.search?.();
      const ends = (animation) =>
        animation.playState === "running" &&
        (animation.startTime ?? Infinity) >= watch.since &&
        animation.effect?.getComputedTiming().endTime <= 1000;
      if (document.getAnimations().some(ends)) watch.changed = performance.now();
      return {
        calm: watch.changed === undefined ? null : performance.now() - watch.changed,
        busy:
          awaitsDescription() ||
          [...spinners].some((element) => element.matches(BUSY) && isSeen(element)),
        complaint: watch.complaint?.(),
        messages: this.messages(),
      };
    },

    /** A look that also says whether nothing is pending, after an action that `watch` preceded. */
    async lookAtRest() {
      const [isWatched, changed] = [watch !== undefined, watch?.changed];
      const isIdle = isWatched && (await pending.isIdle());
      const look = this.look();
      return { ...look, idle: isIdle && watch.changed === changed && !watch.hasDisabled };
    },

    /** Takes the messages that have appeared since the last call. */
    messages() {
      readRegions();
      return messages.splice(0);
    },
  };
})();
