import { post } from "./kit.js";

const end = document.getElementById("end");
const observer = new IntersectionObserver(async (entries) => {
  if (!entries.some((entry) => entry.isIntersecting)) return;
  observer.disconnect();
  end.textContent = (await post("/api/reached")).text;
});
observer.observe(end);
