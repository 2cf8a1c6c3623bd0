import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import { control } from "./react.jsx";
import { FRUIT } from "./shared.jsx";

const PANEL = { background: "white", border: "1px solid", padding: 4 };
const TRACK = { position: "relative", display: "flex", height: 20, background: "silver" };
const THUMB = { display: "block", width: 20, height: 20, background: "navy" };

control("Fruit", "4", ({ name, value, setValue }) => (
  <Select.Root value={value} onValueChange={setValue}>
    <Select.Trigger aria-label={name}>
      <Select.Value />
    </Select.Trigger>
    <Select.Portal>
      <Select.Content style={PANEL}>
        <Select.Viewport>
          {FRUIT.map((label, at) => (
            <Select.Item key={label} value={String(at + 1)} disabled={label === "Damson"}>
              <Select.ItemText>{label}</Select.ItemText>
            </Select.Item>
          ))}
        </Select.Viewport>
      </Select.Content>
    </Select.Portal>
  </Select.Root>
));

control("Order", "Newest", ({ name, value, setValue }) => (
  <Menu.Root>
    <Menu.Trigger>{name}</Menu.Trigger>
    <Menu.Portal>
      <Menu.Content style={PANEL}>
        <Menu.RadioGroup value={value} onValueChange={setValue}>
          {["Newest", "Oldest"].map((label) => (
            <Menu.RadioItem key={label} value={label}>
              {label}
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
      </Menu.Content>
    </Menu.Portal>
  </Menu.Root>
));

control("Price", [10, 30], ({ name, value, setValue }) => (
  <Slider.Root style={TRACK} max={500} defaultValue={value} onValueCommit={setValue}>
    <Slider.Thumb style={THUMB} aria-label={name} />
    <Slider.Thumb style={THUMB} aria-label="Ceiling" />
  </Slider.Root>
));
