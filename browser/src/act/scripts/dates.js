// Dates in text fields, and in fields made of segments.
globalThis.axsnapActions.extend("dates", (actions) => {
  const { around, inside, shown, tidy } = actions;
  const ISO = /(\d{4})-(\d\d)-(\d\d)/g;
  const PARTS = {
    meridiem: /meridiem|period|am.?pm/,
    year: /year/,
    month: /month/,
    day: /day/,
    hour: /hour/,
    minute: /minute/,
    second: /second/,
  };
  const BY_MAXIMUM = {
    9999: "year",
    12: "month",
    28: "day",
    29: "day",
    30: "day",
    31: "day",
    23: "hour",
    59: "minute",
  };

  const pad = (number) => String(number).padStart(2, "0");

  /** The form of date that a field asks for, such as `dd/mm/yyyy`, by its hints or its value. */
  function formatOf(input) {
    const notes = (input.getAttribute("aria-describedby") ?? "").split(" ");
    const hints = [
      input.placeholder,
      input.dataset.dateFormat,
      input.title,
      input.ariaLabel,
      shown(input.labels?.[0]),
      ...notes.map((id) => input.getRootNode().getElementById(id)?.textContent),
    ];
    const stated = /\b(yyyy|mm?|dd?)([-/. ]+)(mm?|dd?)\2(yyyy|mm?|dd?)\b/i.exec(hints.join("\n"));
    if (stated) return stated[0].toLowerCase();
    const [, first, gap, second, third] = /^(\d+)([-/.])(\d+)\2(\d+)/.exec(input.value) ?? [];
    if (first?.length === 4) return ["yyyy", "mm", "dd"].join(gap);
    if (third?.length !== 4) return undefined;
    if (first > 12 || gap === ".") return ["dd", "mm", "yyyy"].join(gap);
    return second > 12 ? ["mm", "dd", "yyyy"].join(gap) : undefined;
  }

  function partOf(segment) {
    const name = `${segment.dataset.type} ${segment.ariaLabel?.split(",")[0]}`.toLowerCase();
    return (
      Object.keys(PARTS).find((part) => PARTS[part].test(name)) ?? BY_MAXIMUM[segment.ariaValueMax]
    );
  }

  /** The segments of the date or time that an element is a segment of. */
  function segments(element) {
    if (!element.matches("[role=spinbutton]")) return [];
    const group = around(element, "[role=group]") ?? element.parentElement;
    const found = group ? inside(group).filter((it) => it.matches("[role=spinbutton]")) : [];
    return found.length > 1 && found.every(partOf) ? found : [];
  }

  /** What to type in each segment. One number is for the given segment alone. */
  function segmentTexts(element, value) {
    const parts = segments(element).map(partOf);
    const words = value.match(/\d+|[ap]m/gi) ?? [];
    if (!parts.length) return null;
    if (words.length === 1) {
      const text = /\d/.test(words[0]) ? pad(words[0]) : words[0][0].toUpperCase();
      return segments(element).map((it) => (it === element ? text : null));
    }
    if (!value) return parts.map(() => "");
    const dates = [...value.matchAll(ISO)];
    const times = [...value.matchAll(/(\d\d?):(\d\d)(?::(\d\d))?\s*([ap]m)?/gi)];
    const written = value.replace(/\d\d?:[\d:]+/g, "").match(/\d+/g) ?? [];
    return parts.map((part, at) => {
      const nth = parts.slice(0, at).filter((it) => it === part).length;
      const place = ["year", "month", "day"].indexOf(part);
      if (place >= 0)
        return (dates.length ? dates[nth]?.[place + 1] : written.shift()?.padStart(2, "0")) ?? null;
      if (!times[nth]) return null;
      const [, hours, minute, second = "00", half] = times[nth];
      const hour = half ? (hours % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
      const onClock = parts.includes("meridiem") ? hour % 12 || 12 : hour;
      return { hour: pad(onClock), minute, second, meridiem: hour < 12 ? "A" : "P" }[part];
    });
  }

  /** The month that a text names, from 1, in English or the page's language. */
  function monthIn(text) {
    const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
    monthIn.names ??= [
      ...new Set(["en", /^[a-z]{2}\b/.exec(document.documentElement.lang)?.[0] ?? "en"]),
    ].flatMap((language) =>
      ["long", "short"].flatMap((month) => {
        const format = new Intl.DateTimeFormat(language, { month });
        return Array.from({ length: 12 }, (_, at) =>
          format.format(new Date(2001, at)).toLowerCase().replace(".", ""),
        );
      }),
    );
    return (monthIn.names.findIndex((name) => words.includes(name)) % 12) + 1;
  }

  /** Whether a control shows the ISO dates and the times of a value, in a form of its own. */
  function showsDates(owner, value) {
    const isInput = owner.localName === "input";
    const text = isInput ? owner.value : actions.display(owner).join(" ");
    const dates = [...value.matchAll(ISO)];
    const clock = (it) => String(it.match(/\d\d?:\d\d/g)?.map((time) => time.padStart(5, "0")));
    if (!dates.length || (value.includes(":") && clock(value) !== clock(text))) return false;
    const format =
      isInput &&
      formatOf(owner)
        ?.match(/y+|m+|d+/g)
        .map(([part]) => part)
        .join("");
    const isNamed = dates.length === 1 && monthIn(text);
    const numbers = ` ${text
      .replace(/\d\d?:[\d:]+/g, "")
      .match(/\d+/g)
      ?.map(Number)
      .join(" ")} `;
    return dates.every(([, ...parts]) => {
      const [year, m, d] = parts.map(Number);
      if (isNamed && isNamed !== m) return false;
      const named = dates.length > 1 && monthIn(text) ? ["dy", "yd"] : [];
      const orders = isNamed ? ["dy", "yd"] : format ? [format] : ["ymd", "dmy", "mdy", ...named];
      const spell = (order, y) => ` ${[...order].map((part) => ({ y, m, d })[part]).join(" ")} `;
      return orders.some((order) =>
        [year, year % 100].some((y) => numbers.includes(spell(order, y))),
      );
    });
  }

  return {
    ISO,
    monthIn,
    pad,
    showsDates,
    isDate: (_, value) => /^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?![-/.\d])/.test(value),
    datesIn: (_, value) => value.match(ISO) ?? [],
    segments,
    segmentTexts,
    segment: (element, at) => segments(element)[at],

    /** The order in which to fill segments: a month must come before its day 31. */
    segmentOrder(element) {
      const ranks = segments(element).map((it) =>
        ["year", "month"].concat(partOf(it)).indexOf(partOf(it)),
      );
      return [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
    },

    /** What the segments show, if that is not the value. */
    segmentsInstead(element, value) {
      const [all, texts] = [segments(element), segmentTexts(element, value)];
      const shows = (it) => tidy(it.value ?? it.textContent).replace(/\p{Cf}/gu, "");
      const holds = (it, text) => {
        if (!text) return text === null || !/\d/.test(shows(it));
        if (!/\d/.test(text)) return shows(it).toUpperCase().startsWith(text);
        return Number(/^\d+$/.test(shows(it)) ? shows(it) : it.ariaValueNow) === Number(text);
      };
      const isSame =
        texts.some((text) => text !== null) && all.every((it, at) => holds(it, texts[at]));
      return isSame ? null : all.map(shows).join(" ");
    },

    /** The value with its ISO dates in the form that the field asks for. */
    spelled(input, value) {
      const format =
        /^\d{4}-\d\d-\d\d/.test(value) && input.localName === "input" && formatOf(input);
      const spell = (_, y, m, d) => format.replace(/y+|m+|d+/g, ([part]) => ({ y, m, d })[part]);
      return format ? value.replace(ISO, spell) : value;
    },

    /** What a control shows, if that is not the value's dates. */
    datesInstead: (owner, value) =>
      showsDates(owner, value) ? null : actions.display(owner).join(" "),
  };
});
