// Reads sliders and spin buttons, and measures their tracks.
globalThis.axsnapActions.extend("slider", (actions) => {
  const { SLIDERS, announce, inside, isSeen, outwards, pause, rect, style, tidy } = actions;

  const numeric = (text) => (text === null || text === "" ? null : Number(text));

  function reading(slider) {
    const isNative = slider.localName === "input";
    // Behind a drawn thumb, the library follows the keys and the mouse, and commits at their end.
    const knob = actions.knob(slider);
    const isBehindThumb =
      knob && knob !== slider && rect(knob).width < 60 && rect(knob).height < 60;
    return {
      native: isNative && !isBehindThumb,
      now: numeric(isNative ? slider.value : slider.ariaValueNow),
      min: numeric(isNative ? slider.min || "0" : slider.ariaValueMin),
      max: numeric(isNative ? slider.max || "100" : slider.ariaValueMax),
      text: tidy(slider.ariaValueText),
    };
  }

  /** The thumbs on the same track, in order. */
  function thumbs(slider) {
    for (const it of [...outwards(slider)].slice(1, 5)) {
      const found = inside(it).filter((part) => part.matches(SLIDERS));
      if (found.length > 1) return found;
    }
    return [slider];
  }

  const muffle = (event) => event.stopImmediatePropagation();

  return {
    reading,
    thumb(slider, at, count) {
      if (count === 1) return slider;
      return thumbs(slider).length === count ? thumbs(slider)[at] : undefined;
    },

    /** What is drawn for a thumb, whose own element may be hidden in it. */
    knob: (slider) =>
      [...outwards(slider)].find(
        (it) => isSeen(it) && style(it).clip === "auto" && style(it).clipPath === "none",
      ),

    /** The reading once it differs from an earlier one, or after a short wait. */
    async readingAfter(slider, earlier, milliseconds) {
      const end = performance.now() + milliseconds;
      while (reading(slider).now === earlier && performance.now() < end) await pause(8);
      return reading(slider);
    },

    /** The way along the track from its least to its most. */
    track(slider) {
      const knob = rect(this.knob(slider));
      const isUpright = slider.ariaOrientation === "vertical";
      const [long, short] = isUpright ? ["height", "width"] : ["width", "height"];
      const track = [...outwards(this.knob(slider))]
        .map(rect)
        .find(
          (it) =>
            it[long] >= 60 &&
            it[long] > 2 * Math.min(it[short], 60) &&
            it.right >= knob.left &&
            it.left <= knob.right,
        );
      if (!track || slider.matches("[role=spinbutton]")) return null;
      if (isUpright) return { x: 0, y: -track.height };
      return { x: style(slider).direction === "rtl" ? -track.width : track.width, y: 0 };
    },

    /**
     * Puts a native range one step from the value, unseen by the page, and names the key that takes
     * the last step. Only a real key gives all the events by which pages save. Null if it cannot
     * hold the value.
     */
    primeRange(input, value) {
      const trial = input.cloneNode();
      trial.value = value;
      if (Math.abs(trial.valueAsNumber - value) > 1e-9) return null;
      input.focus();
      if (input.step !== "any") {
        for (const [step, key] of [
          ["stepDown", "ArrowUp"],
          ["stepUp", "ArrowDown"],
        ]) {
          trial[step]();
          if (trial.valueAsNumber === value) continue;
          input.value = trial.value;
          // A library would count the step from its own value.
          addEventListener("keydown", muffle, { capture: true, once: true });
          return key;
        }
      }
      input.value = value;
      announce(input);
      return "Shift";
    },

    releaseRange(input) {
      removeEventListener("keydown", muffle, true);
      for (const type of ["pointerup", "mouseup"])
        input.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
    },
  };
});
