import { poll } from "./kit.js";

poll("/api/quote", ({ text }) => {
  document.getElementById("quote").textContent = text;
});
