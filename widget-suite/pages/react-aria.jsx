import { parseDate } from "@internationalized/date";
import {
  DateField,
  DateInput,
  DateSegment,
  Label,
  Slider,
  SliderThumb,
  SliderTrack,
} from "react-aria-components";
import { control } from "./react.jsx";

const TRACK = { height: 20, margin: 20, background: "silver" };
const THUMB = { width: 20, height: 20, top: 10, background: "navy" };

// These sliders tell the app only when a movement has ended.
control("Share", 100, ({ name, value, setValue }) => (
  <Slider aria-label={name} step={5} defaultValue={value} onChangeEnd={setValue}>
    <SliderTrack style={TRACK}>
      <SliderThumb style={THUMB} />
    </SliderTrack>
  </Slider>
));

control("Months", [1, 12], ({ name, value, setValue }) => (
  <Slider aria-label={name} minValue={1} maxValue={12} defaultValue={value} onChangeEnd={setValue}>
    <SliderTrack style={TRACK}>
      <SliderThumb style={THUMB} index={0} aria-label="First" />
      <SliderThumb style={THUMB} index={1} aria-label="Last" />
    </SliderTrack>
  </Slider>
));

control("Arrival", "2026-12-29", ({ name, value, setValue }) => (
  <DateField defaultValue={parseDate(value)} onChange={(date) => setValue(date?.toString())}>
    <Label>{name}</Label>
    <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>
  </DateField>
));
