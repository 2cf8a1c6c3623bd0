import $ from "jquery";
import install from "select2";
import "select2/dist/css/select2.css";
import { add, FRUIT, model, searchCities } from "./shared.jsx";

install(window, $);

function select(name, attributes, labels, settings) {
  const options = labels.map((label) => `<option>${label}</option>`).join("");
  const field = $(
    add(
      `<label for="${name}">${name}</label> <select id="${name}" ${attributes}>${options}</select>`,
    ),
  );
  field.select2({ width: "300px", ...settings });
  model[name] = () => field.select2("data").map((it) => it.text);
}

const transport = ({ data }, done) => {
  searchCities(data.term ?? "").then((found) =>
    done({ results: found.map((text) => ({ id: text, text })) }),
  );
  return {};
};

select("Fruit", "", FRUIT);
select("Basket", "multiple", FRUIT);
select("City", "", [], { ajax: { delay: 250, transport }, placeholder: "", allowClear: true });
