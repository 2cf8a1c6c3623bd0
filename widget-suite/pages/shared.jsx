// What every page has: a place for its controls, and `model`, which reads each library's own state.
export const model = {};
globalThis.model = model;

export const FRUIT = ["Apple", "Pineapple", "Apple pie", "Cherry", "Damson", "Fig"];
export const ROOMS = Array.from({ length: 400 }, (_, at) => `Room ${at + 1}`);
export const CITIES = ["New York", "Yorkton", "York", "Leeds"];

/** Adds markup to the page, and gives its last element. */
export function add(html) {
  const section = document.createElement("div");
  section.style = "margin: 16px; width: 420px";
  section.innerHTML = html;
  document.body.append(section);
  return section.lastElementChild;
}

/** The cities that contain a text, from a slow server. */
export async function searchCities(text) {
  await fetch("/slow");
  return CITIES.filter((city) => city.toLowerCase().includes(text.toLowerCase()));
}
