// The controls that any page may have. Every page can be read without them.

document.addEventListener("click", ({ target }) => {
  const frame = target.closest(".player")?.querySelector("iframe");
  if (target.matches("[data-fullscreen]")) frame.requestFullscreen().then(() => frame.focus());
  if (target.matches("[data-restart]")) frame.src = frame.getAttribute("src");
});

document.addEventListener("change", async ({ target }) => {
  if (target.dataset.into && target.files[0]) target.form.elements[target.dataset.into].value = await target.files[0].text();
});

const filters = document.querySelector("#filters");
filters?.addEventListener("submit", (event) => event.preventDefault());
filters?.addEventListener("input", () => {
  const { text, ...exact } = Object.fromEntries(new FormData(filters));
  for (const row of document.querySelectorAll("#runs [data-kind]")) {
    const fits = Object.entries(exact).every(([name, value]) => !value || row.dataset[name] === value);
    row.hidden = !fits || !row.textContent.toLowerCase().includes(text.toLowerCase());
  }
});

// Steps through an episode on its map.
function offerReplay() {
  const legs = [...document.querySelectorAll("#map .leg")];
  if (!legs.length) return;
  const add = (parent, tag, values) => parent.appendChild(Object.assign(document.createElement(tag), values));
  const replay = add(document.querySelector("#map .card"), "div", { id: "replay" });
  const [controls, shown] = [0, 1].map(() => add(replay, "div", { className: "fields" }));
  const button = add(controls, "button", { textContent: "Replay" });
  const slider = add(controls, "input", { type: "range", min: 1, max: legs.length, value: legs.length, ariaLabel: "Decision" });
  const view = add(shown, "img", { alt: "The view before the decision" }), caption = add(shown, "p");
  const show = () => {
    legs.forEach((leg, index) => leg.classList.toggle("ahead", index >= slider.value));
    view.src = document.querySelector(`#decision-${slider.value} img`)?.src ?? "";
    caption.textContent = legs[slider.value - 1].querySelector("title").textContent;
  };
  let timer;
  button.onclick = () => {
    clearInterval(timer);
    slider.value = 1;
    show();
    timer = setInterval(() => slider.valueAsNumber < legs.length ? (slider.stepUp(), show()) : clearInterval(timer), 500);
  };
  slider.oninput = () => (clearInterval(timer), show());
  show();
}

// Keeps the page of a run that is going on up to date, and what the reader has unfolded open.
async function follow() {
  for (let live; (live = document.querySelector("#live"));) {
    await new Promise((resolve) => setTimeout(resolve, 1500));
    const version = await fetch("version").catch(() => null);
    if (!version?.ok) return void (live.textContent = "This run has moved, or the viewer has stopped. Find it again under Runs.");
    if (await version.text() === live.dataset.version) continue;
    const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html").querySelector("main");
    const folds = (main) => [...main.querySelectorAll("#transcript details, #decisions details, #rounds details")];
    const before = folds(document.querySelector("main"));
    folds(fresh).forEach((fold, index) => fold.open = before[index]?.open ?? fold.open);
    document.querySelector("main").replaceWith(fresh);
    offerReplay();
  }
}

offerReplay();
follow();
