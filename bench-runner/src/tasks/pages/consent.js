import { post } from "./kit.js";

const dialog = document.getElementById("consent");
dialog.addEventListener("cancel", (event) => event.preventDefault());
for (const button of dialog.querySelectorAll("button")) {
  button.addEventListener("click", async () => {
    await post("/api/consent");
    dialog.remove();
  });
}
dialog.showModal();
