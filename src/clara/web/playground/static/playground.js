// Keeps the page in step with the server. The server renders everything; this only swaps what has changed.
const problem = document.querySelector("#problem");
const STOPPED = "The playground has stopped. Start another with: clara try";
const rendered = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));
let address = location.href;
let latest = 0;
let acting = false;
let navigating = 0;

function complain(words) {
  problem.textContent = words;
  problem.hidden = !words;
}

function showNewest(log) {
  const newest = log.lastElementChild;
  log.scrollTop = newest ? newest.offsetTop - 12 : 0;
}

function swap(part, fresh) {
  const opened = [...part.querySelectorAll("details")].map((each) => each.open);
  const controls = () => [...part.querySelectorAll("a, button, select, summary")];
  const focused = controls().indexOf(document.activeElement);
  const [newest, top] = [part.lastElementChild?.id, part.scrollTop];
  Object.assign(part.dataset, fresh.dataset);
  part.replaceChildren(...fresh.childNodes);
  const same = part.lastElementChild?.id === newest;
  if (same) part.querySelectorAll("details").forEach((each, n) => (each.open = Boolean(opened[n])));
  controls()[focused]?.focus({ preventScroll: true });
  part.scrollTop = same ? top : 0;
  if (!same && part.role === "log") showNewest(part);
}

async function show(response, ticket) {
  const text = await response.text();
  if (!response.ok) throw new RangeError(text);
  if (ticket !== latest) return;
  history.replaceState(null, "", (address = response.url));
  const pane = document.querySelector("#tabs").dataset.pane;
  for (const fresh of new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-live]")) {
    if (rendered.get(fresh.id) === fresh.outerHTML) continue;
    rendered.set(fresh.id, fresh.outerHTML);
    swap(document.getElementById(fresh.id), fresh);
  }
  // A hidden pane cannot be scrolled, so it is done when the pane comes into view.
  if (pane !== document.querySelector("#tabs").dataset.pane) document.querySelectorAll("[role=log]").forEach(showNewest);
}

function failed(error) {
  complain(error instanceof RangeError ? error.message : STOPPED);
}

async function go(url) {
  const ticket = ++latest;
  navigating++;
  await fetch(url).then((response) => show(response, ticket)).catch(failed);
  navigating--;
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (acting) return;
  const form = event.target;
  const box = document.querySelector(`textarea[form="${form.id}"]`);
  const [typed, body] = [box?.value, new URLSearchParams(new FormData(form, event.submitter))];
  if (box) box.value = "";
  complain("");
  document.body.ariaBusy = acting = true;
  try {
    const response = await fetch(event.submitter?.getAttribute("formaction") ?? form.action, { method: "POST", body });
    await show(response, ++latest);
  } catch (error) {
    failed(error);
    if (box && !box.value) box.value = typed;
  }
  document.body.ariaBusy = acting = false;
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("[data-live] a");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  await go(link.href);
  if (link.dataset.then) document.querySelector(link.dataset.then).focus();
});

document.addEventListener("change", (event) => event.target.matches("select") && go(event.target.value));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

document.querySelectorAll("[role=log]").forEach(showNewest);
(async function follow() {
  for (let beat = 1; problem.textContent !== STOPPED; beat++) {
    await new Promise((resume) => setTimeout(resume, 300));
    if (!navigating && !document.hidden && (acting || beat % 6 === 0)) await go(address);
  }
})();
