// The controls of the site's pages, apart from a game's. Every page can be read without them.

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const mainOf = async (response) => new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");

// Changes only what differs, so that the scroll, the focus, open folds and a game in play stay as they are.
function update(old, fresh) {
  if (old.isEqualNode(fresh) || old.matches?.(".player")) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  let next = old.firstChild;
  const dropNext = () => ((next = next.nextSibling), (next?.previousSibling ?? old.lastChild).remove());
  const ids = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...fresh.childNodes]) {
    const isKept = child.id && document.getElementById(child.id)?.parentNode === old;
    const isInTheWay = (node) => isKept ? node.id !== child.id : child.tagName && (!node.tagName || (node.id && !ids.has(node.id)));
    while (next && isInTheWay(next)) dropNext();
    if (next?.nodeName === child.nodeName && next.id === child.id) {
      update(next, child);
      next = next.nextSibling;
    } else old.insertBefore(child, next);
  }
  while (next) dropNext();
}

// The list of runs. What is asked for stands in the address, so that it can be linked to.
function offerFilters(form) {
  const SHOWN_AT_FIRST = 100;
  let most = SHOWN_AT_FIRST;
  const rows = findAll("#runs tbody tr").map((row) => [row, row.textContent.toLowerCase()]);
  const filter = () => {
    const asked = [...new FormData(form)].filter(([, value]) => value);
    const words = form.elements.text.value.toLowerCase().match(/seed \d+|\S+/g) ?? [];
    const exact = asked.filter(([name]) => name !== "text");
    let count = 0;
    for (const [row, text] of rows) {
      const fits = exact.every(([name, value]) => row.dataset[name].split(" ").includes(value)) &&
        words.every((word) => word.startsWith("seed ") ? word === `seed ${row.dataset.seed}` : text.includes(word));
      row.hidden = !fits || ++count > most;
    }
    find("#count").textContent = `${count} of ${rows.length} runs`;
    find("#more").hidden = count <= most;
    history.replaceState(null, "", `?${new URLSearchParams(asked)}`);
  };
  for (const [name, value] of new URLSearchParams(location.search)) if (form.elements[name]) form.elements[name].value = value;
  form.oninput = filter;
  form.onsubmit = (event) => event.preventDefault();
  find("#more").onclick = () => ((most = Infinity), filter());
  filter();
}

// The replay of an episode on its map. With no decision chosen, it shows the latest.
const replay = { decision: null, timer: null };

function showReplay() {
  const legs = findAll("#map .leg");
  if (!find("#replay")) return;
  const number = Math.min(replay.decision ?? Infinity, legs.length), leg = legs[number - 1];
  legs.forEach((each, index) => each.classList.toggle("ahead", index >= number));
  for (const each of legs) each.classList.toggle("now", each === leg);
  for (const name of ["cx", "cy"]) find("#marker").setAttribute(name, leg.querySelector("circle").getAttribute(name));
  const view = find(`#decision-${number + 1} img`) ?? find("#last-view img");
  Object.assign(find("#replay img"), view ? { src: view.src, hidden: false } : { hidden: true });
  Object.assign(find("#replay a"), { href: `#decision-${number}`, textContent: leg.querySelector("title").textContent });
  find("#replay input").value = number;
  find("#replay button").textContent = replay.timer ? "Pause" : number < legs.length ? "Go on" : "Replay";
}

function replayFrom(decision, playing) {
  const SECONDS_A_DECISION = 0.6;
  clearTimeout(replay.timer);
  const isLast = decision >= findAll("#map .leg").length;
  replay.decision = isLast ? null : decision;
  replay.timer = playing && !isLast ? setTimeout(replayFrom, 1000 * SECONDS_A_DECISION, decision + 1, true) : null;
  showReplay();
}

// Keeps the page of a run that is going on up to date.
async function follow() {
  for (let live; (live = find("#live"));) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    try {
      if (await (await fetch("version")).text() === live.dataset.version) continue;
      const response = await fetch(location.href);
      if (!response.ok) throw new Error(response.statusText);
      update(find("main"), await mainOf(response));
      showReplay();
    } catch {
      live.textContent = "The viewer does not answer for this run. The page keeps trying.";
      live.dataset.version = "";
    }
  }
}

// Saves a review without leaving the page, so that neither the game nor what was typed is lost.
async function save(form) {
  const say = (text) => Object.assign(find("#problem"), { textContent: text, hidden: false }).scrollIntoView({ block: "nearest" });
  form.ariaBusy = true;
  find("#saved").hidden = true;
  try {
    const response = await fetch(location.href, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    const fresh = await mainOf(response);
    if (!response.ok) return say(fresh.querySelector("[role=alert]").textContent);
    update(find("main"), fresh);
    form.reset();
    globalThis.onbeforeunload = null;
    find("#saved").scrollIntoView({ block: "nearest" });
    history.replaceState(null, "", `?round=${form.elements.round.value}`);
  } catch {
    say("Not saved, since the viewer does not answer. Start it again with the same --port, and press Save.");
  } finally {
    form.ariaBusy = null;
  }
}

document.addEventListener("click", (event) => {
  if (event.target.matches("#replay button")) replayFrom(replay.decision ?? 1, !replay.timer);
  if (event.target.matches("#review button") && event.detail > 1) event.preventDefault();
});

document.addEventListener("input", async ({ target }) => {
  if (target.matches("#replay input")) replayFrom(target.valueAsNumber, false);
  if (target.closest("#review")) globalThis.onbeforeunload = (leaving) => leaving.preventDefault();
  if (target.dataset.into && target.files[0]) target.form.elements[target.dataset.into].value = await target.files[0].text();
});

find("#review")?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!event.target.ariaBusy) save(event.target);
});

if (find("#filters")) offerFilters(find("#filters"));
showReplay();
follow();
