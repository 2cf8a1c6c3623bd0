import { useState } from "react";
import { createRoot } from "react-dom/client";
import { add, model } from "./shared.jsx";

function Control({ name, initial, draw }) {
  const [value, setValue] = useState(initial);
  model[name] = () => value;
  return draw({ name, value, setValue });
}

/** Shows a controlled component. The value that the library hands to the app is the model. */
export function control(name, initial, draw) {
  createRoot(add("<div></div>")).render(<Control {...{ name, initial, draw }} />);
}

/** Options whose values share nothing with their labels. */
export const options = (labels) => labels.map((label, at) => ({ label, value: at + 1 }));
