import Autocomplete from "@mui/material/Autocomplete";
import MenuItem from "@mui/material/MenuItem";
import Slider from "@mui/material/Slider";
import TextField from "@mui/material/TextField";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import dayjs from "dayjs";
import { control } from "./react.jsx";
import { CITIES, FRUIT } from "./shared.jsx";

const select =
  (multiple) =>
  ({ name, value, setValue }) => (
    <TextField
      select
      fullWidth
      label={name}
      value={value}
      slotProps={{ select: { multiple } }}
      onChange={(event) => setValue(event.target.value)}
    >
      {FRUIT.map((label, at) => (
        <MenuItem key={label} value={at + 1}>
          {label}
        </MenuItem>
      ))}
    </TextField>
  );

const autocomplete =
  (props) =>
  ({ name, value, setValue }) => (
    <Autocomplete
      {...props}
      options={CITIES}
      value={value}
      onChange={(_, chosen) => setValue(chosen)}
      renderInput={(input) => <TextField {...input} label={name} />}
    />
  );

control("Fruit", 4, select(false));
control("Basket", [6], select(true));
control("City", "Leeds", autocomplete({}));
control("Stops", [], autocomplete({ multiple: true }));
control("Volume", 10, ({ name, setValue }) => (
  <Slider
    aria-label={name}
    step={5}
    defaultValue={10}
    onChangeCommitted={(_, value) => setValue(value)}
  />
));
control("Arrival", null, ({ name, setValue }) => (
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <DatePicker
      label={name}
      defaultValue={dayjs("2030-02-02")}
      onChange={(date) => setValue(date?.format("YYYY-MM-DD"))}
    />
  </LocalizationProvider>
));
