import { AutoComplete, DatePicker, Input, InputNumber, Select, Slider } from "antd";
import dayjs from "dayjs";
import { useState } from "react";
import { control, options } from "./react.jsx";
import { FRUIT, ROOMS, searchCities } from "./shared.jsx";

const labelled = (draw) => (props) => (
  <>
    <label htmlFor={props.name} style={{ display: "block" }}>
      {props.name}
    </label>
    {draw({ id: props.name, value: props.value, onChange: props.setValue, style: { width: 300 } })}
  </>
);

function Cities({ onChange, ...props }) {
  const [found, setFound] = useState([]);
  const onSearch = async (text) => setFound((await searchCities(text)).map((value) => ({ value })));
  return (
    <AutoComplete
      {...props}
      value={undefined}
      options={found}
      showSearch={{ onSearch }}
      onSelect={onChange}
    />
  );
}

const day = ({ value, onChange }) => ({
  value: value && dayjs(value),
  onChange: (date) => onChange(date?.format("YYYY-MM-DD")),
});

control(
  "Fruit",
  4,
  labelled((props) => <Select {...props} allowClear options={options(FRUIT)} />),
);
control(
  "Room",
  null,
  labelled((props) => <Select {...props} options={options(ROOMS)} />),
);
control(
  "Snack",
  null,
  labelled((props) => <Select {...props} showSearch options={options(FRUIT)} />),
);
control(
  "Basket",
  [6],
  labelled((props) => <Select {...props} mode="multiple" options={options(FRUIT)} />),
);
control(
  "City",
  null,
  labelled((props) => <Cities {...props} />),
);
control("Volume", 10, ({ name, value, setValue }) => (
  <Slider ariaLabelForHandle={name} max={1000} value={value} onChange={setValue} />
));
control(
  "Arrival",
  null,
  labelled((props) => <DatePicker {...props} {...day(props)} />),
);
control(
  "Departure",
  "2031-01-20",
  labelled((props) => <DatePicker {...props} {...day(props)} format="D MMM YYYY" inputReadOnly />),
);
control(
  "Guests",
  2,
  labelled((props) => <InputNumber {...props} max={20} />),
);
control("Code", "", ({ name, setValue }) => <Input.OTP aria-label={name} onChange={setValue} />);
