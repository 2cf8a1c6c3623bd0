import Select from "react-select";
import AsyncSelect from "react-select/async";
import { control, options } from "./react.jsx";
import { FRUIT, searchCities } from "./shared.jsx";

const fruit = options(FRUIT);
const select =
  (Component, props) =>
  ({ name, setValue }) => (
    <Component
      {...props}
      aria-label={name}
      onChange={(chosen) =>
        setValue(props.isMulti ? chosen.map((it) => it.label) : (chosen?.label ?? null))
      }
    />
  );

control(
  "Fruit",
  "Fig",
  select(Select, { options: fruit, defaultValue: fruit[5], isClearable: true }),
);
control("Snack", null, select(Select, { options: fruit, isSearchable: false }));
control(
  "Basket",
  ["Fig"],
  select(Select, { options: fruit, defaultValue: [fruit[5]], isMulti: true }),
);
control(
  "City",
  null,
  select(AsyncSelect, { loadOptions: async (text) => options(await searchCities(text)) }),
);
