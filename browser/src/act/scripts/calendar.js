// Reads an open calendar, and finds the way to a day in it.
globalThis.axsnapActions.extend("calendar", (actions) => {
  const { ISO, monthIn, outwards, ownText, pad, seenIn, tidy } = actions;

  /** The date that a day of a calendar says it is, as `2031-03-09`. */
  function statedDate(cell, day) {
    for (const it of [...outwards(cell)].slice(0, 3)) {
      for (const { value } of it.attributes) {
        const [iso] = value.match(ISO) ?? [];
        if (iso?.endsWith(pad(day))) return iso;
      }
      const name = `${it.ariaLabel} ${it.title}`;
      const [year] = /\b\d{4}\b/.exec(name) ?? [];
      if (year && monthIn(name)) return `${year}-${pad(monthIn(name))}-${pad(day)}`;
    }
  }

  function days(lists) {
    const cells = lists
      .flatMap(seenIn)
      .filter((it) => /^\d\d?$/.test(ownText(it)) && ownText(it) <= 31);
    const tops = new Set(cells.slice(0, 14).map((it) => Math.round(actions.rect(it).top / 8)));
    // A list of numbers has one on each line.
    return cells.length >= 28 && tops.size <= 4 ? cells : [];
  }

  /** Each day of the open calendar with its date. Days that say none follow the heading. */
  function datedDays(lists) {
    const parts = lists.flatMap(seenIn);
    const words = parts
      .map(
        (it) =>
          it.selectedOptions?.[0]?.label ?? (it.localName === "input" ? it.value : ownText(it)),
      )
      .join(" ");
    const [year] = /\b\d{4}\b/.exec(words) ?? [];
    let month = monthIn(words) - 1;
    return days(lists).map((cell) => {
      const day = Number(ownText(cell));
      if (day === 1) month++;
      const counted = year && new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);
      return { cell, date: statedDate(cell, day) ?? counted };
    });
  }

  const monthsOf = (date) => date.slice(0, 4) * 12 + Number(date.slice(5, 7));

  return {
    days,

    /** Whether a field has made nothing of a typed ISO date, so that it must be clicked. */
    ignoresTyped(input, value) {
      const isTurned = datedDays(actions.openLists()).some((it) => it.date === value);
      return /^\d{4}-\d\d-\d\d$/.test(value) && !(isTurned && actions.showsDates(input, value));
    },

    /** The day with this date in the open calendar. */
    day(_, date) {
      const dated = datedDays(actions.openLists());
      // The days of the months before and after may only turn the page.
      const hasMonth = dated.some((it) => it.date === `${date.slice(0, 8)}15`);
      return hasMonth ? dated.findLast((it) => it.date === date)?.cell : undefined;
    },

    /** The month that the open calendar shows. */
    calendarPage: () => datedDays(actions.openLists())[14]?.date?.slice(0, 7) ?? null,

    /** The button that turns the open calendar towards a date. A field for the year is set at once. */
    calendarButton(_, date) {
      const parts = actions.openLists().flatMap(seenIn);
      const ahead = monthsOf(date) - monthsOf(this.calendarPage() ?? date);
      const year = parts.find((it) => it.matches("select,input") && /^\d{4}$/.test(it.value));
      const isOffered =
        !year?.options || [...year.options].some((it) => it.value === date.slice(0, 4));
      if (year && isOffered && year.value !== date.slice(0, 4)) {
        year.value = date.slice(0, 4);
        actions.announce(year);
        return undefined;
      }
      const says = (it) =>
        `${it.ariaLabel} ${it.getAttribute("title")} ${it.getAttribute("class")} ${it.getAttribute("name")} ${it.slot} ${ownText(it)}`;
      const way = ahead > 0 ? /next|[›»]/i : /prev|[‹«]/i;
      const buttons = parts.filter(
        (it) => way.test(says(it)) && !/^\d+$/.test(tidy(it.textContent)),
      );
      const [byYear, byMonth] = [true, false].map((wanted) =>
        buttons.find(
          (it) =>
            /year/i.test(says(it)) === wanted && (wanted || !/year/i.test(says(it.parentElement))),
        ),
      );
      return ahead ? (Math.abs(ahead) > 6 && byYear) || byMonth : undefined;
    },
  };
});
