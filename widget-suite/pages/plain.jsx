import IMask from "imask";
import noUiSlider from "nouislider";
import "nouislider/dist/nouislider.css";
import Sortable from "sortablejs";
import { add, model } from "./shared.jsx";

function mask(name, settings) {
  const masked = IMask(add(`<input aria-label="${name}">`), settings);
  model[name] = () => masked.unmaskedValue;
}

mask("Phone", { mask: "+1 (000) 000-0000", lazy: false });
mask("Card", { mask: "0000 0000 0000 0000" });
mask("Price", {
  mask: "$ sum",
  blocks: { sum: { mask: Number, thousandsSeparator: ",", radix: ".", padFractionalZeros: true } },
});

function slider(name, settings) {
  const handleAttributes = [{ "aria-label": name }];
  const made = noUiSlider.create(add("<div></div>"), { handleAttributes, ...settings });
  model[name] = () => Number(made.get());
}

slider("Volume", { start: 20, step: 1, range: { min: 0, max: 1000 } });
slider("Budget", { start: 0, range: { min: [0, 10], "50%": [100, 100], max: 2000 } });

function list(name, items, settings) {
  const grip = settings.handle ? '<span class="grip" style="cursor: grab">⠿</span> ' : "";
  const rows = items.map(
    (it) => `<li data-id="${it}" style="padding: 8px">${grip}<span>${it}</span></li>`,
  );
  const sortable = Sortable.create(add(`<ul>${rows.join("")}</ul>`), {
    animation: 150,
    ...settings,
  });
  model[name] = () => sortable.toArray();
}

list("Chores", ["Sweep", "Mop", "Dust", "Polish"], {});
list("Errands", ["Bank", "Baker", "Chemist"], { handle: ".grip", forceFallback: true });
