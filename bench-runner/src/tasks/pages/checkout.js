import { mount, post } from "./kit.js";

const { createElement: h, useState } = globalThis.React;

function Checkout() {
  const [step, setStep] = useState(0);
  const [values, setValues] = useState({});
  const [reply, setReply] = useState({});

  const set = (name, value) => setValues((before) => ({ ...before, [name]: value }));
  const line = (...children) => h("p", null, h("label", null, ...children));
  const bound = (name) => ({
    value: values[name] ?? "",
    onChange: (event) => set(name, event.target.value),
  });
  const text = (name, label) => line(`${label} `, h("input", bound(name)));
  const choice = (type, name, value, label) => {
    const onChange = (event) => set(name, event.target.checked ? value : "");
    return line(h("input", { type, name, checked: values[name] === value, onChange }), label);
  };
  const countries = ["", "France", "Germany", "Ireland", "Norway", "Spain", "United Kingdom"];
  const options = countries.map((name) =>
    h("option", { key: name, value: name }, name || "Choose"),
  );

  const steps = [
    ["Contact", "Continue", text("name", "Full name"), text("email", "Email")],
    [
      "Delivery",
      "Continue",
      line("Country ", h("select", bound("country"), options)),
      choice("radio", "speed", "standard", "Standard delivery"),
      choice("radio", "speed", "express", "Express delivery"),
      text("street", "Street"),
      text("postcode", "Postcode"),
    ],
    [
      "Review",
      "Place order",
      h("p", null, `One oak stool for ${values.name}, ${values.street}, ${values.postcode}.`),
      choice("checkbox", "news", "yes", "Send me the newsletter"),
      choice("checkbox", "terms", "yes", "I accept the terms"),
    ],
  ];

  async function submit(event) {
    event.preventDefault();
    const answer = await post("/api/step", { ...values, step });
    setReply(answer);
    if (!answer.error) setStep(step + 1);
  }

  if (step === steps.length) return h("p", { role: "status" }, reply.confirmation);
  const [title, action, ...fields] = steps[step];
  return h(
    "form",
    { key: step, onSubmit: submit },
    h("h2", null, `Step ${step + 1} of ${steps.length}: ${title}`),
    ...fields,
    reply.error && h("p", { role: "alert" }, reply.error),
    h("button", null, action),
  );
}

mount(Checkout);
