"use strict";

// The address holds all state, so that any view can be linked to, reloaded and gone back to.
// Controls only change the address, and draw() makes the page match it.

const FILTERS = ["outcome", "owner", "cluster"];
const SEARCHED = ".log, dd";
const MOST_HIGHLIGHTS = 2000;

const byId = (id) => document.getElementById(id);
const search = byId("search");
const detail = byId("detail");
const pageTitle = document.title;
const templates = document.querySelectorAll("template.run");
const runs = [...byId("list").children].map((item, index) => ({
  id: decodeURIComponent(item.dataset.run),
  item,
  link: item.firstElementChild,
  content: templates[index].content,
}));
let drawnId;

const state = () => new URLSearchParams(location.hash.slice(1));
const listed = () => runs.filter((run) => !run.item.hidden);
const wantedText = () => (state().get("q") ?? "").trim().toLowerCase();

function addressWith(changes) {
  const next = state();
  for (const [key, value] of Object.entries({ runs: null, ...changes })) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  return `#${next.toString() || "runs"}`;
}

function go(changes, { replace = false } = {}) {
  // Setting the fragment would move the focus out of the search box.
  history[replace ? "replaceState" : "pushState"](null, "", addressWith(changes));
  draw();
}

function logText(root) {
  return [...root.querySelectorAll(SEARCHED)].map((node) => node.textContent).join("\n").toLowerCase();
}

function drawList(now) {
  const text = wantedText();
  for (const run of runs) {
    const passes = FILTERS.every((key) => !now.get(key) || now.get(key) === run.item.dataset[key]);
    run.item.hidden = !passes || (text !== "" && !(run.text ??= logText(run.content)).includes(text));
    run.link.href = addressWith({ run: run.id, step: null });
    run.link.ariaCurrent = run.id === now.get("run") ? "true" : null;
  }
  // The list is one stop for the Tab key, or the run beside it would be hundreds of presses away.
  const shown = listed();
  const stop = shown.find(({ id }) => id === now.get("run")) ?? shown[0];
  for (const run of runs) run.link.tabIndex = run === stop ? 0 : -1;
  const count = shown.length;
  byId("count").textContent = `${count.toLocaleString("en")} of ${runs.length.toLocaleString("en")} on this page`;
  byId("no-match").hidden = count > 0;
}

function drawRun(now) {
  const id = now.get("run");
  const run = runs.find((candidate) => candidate.id === id);
  byId("runs").classList.toggle("reading", id !== null);
  if (id !== drawnId) {
    drawnId = id;
    detail.replaceChildren((run?.content ?? byId(id === null ? "choose" : "absent").content).cloneNode(true));
    detail.scrollTop = 0;
    run?.item.scrollIntoView({ block: "nearest" });
    if (run && !run.link.offsetParent) detail.focus(); // on a narrow screen the list has just gone
  }
  if (!run) return;
  detail.querySelector(".back").href = addressWith({ run: null, step: null });
  for (const link of detail.querySelectorAll("[data-to-step]")) link.href = addressWith({ step: link.dataset.toStep });
  const text = wantedText();
  for (const step of detail.querySelectorAll(".step")) {
    step.classList.toggle("found", text !== "" && logText(step).includes(text));
    if (step.dataset.step === now.get("step")) reveal(step);
  }
  highlight(text);
}

function highlight(text) {
  const ranges = [];
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const nodes = document.createTreeWalker(detail, NodeFilter.SHOW_TEXT);
  while (text && ranges.length < MOST_HIGHLIGHTS && nodes.nextNode()) {
    const node = nodes.currentNode;
    if (!node.parentElement.closest(SEARCHED)) continue;
    for (const { index, 0: found } of node.data.matchAll(pattern)) {
      const ends = { startContainer: node, startOffset: index, endContainer: node, endOffset: index + found.length };
      ranges.push(new StaticRange(ends));
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}

function reveal(step) {
  step.open = true;
  step.firstElementChild.focus({ preventScroll: true });
  step.scrollIntoView({ block: "nearest" });
}

function draw() {
  const now = state();
  const onRuns = now.toString() !== "";
  const isNewView = drawnId === undefined || onRuns === byId("runs").hidden;
  byId("overview").hidden = onRuns;
  byId("runs").hidden = !onRuns;
  byId("to-overview").ariaCurrent = onRuns ? null : "page";
  byId("to-runs").ariaCurrent = onRuns ? "page" : null;
  document.title = now.has("run") ? `${now.get("run")} · failchain` : pageTitle;
  if (search.value !== (now.get("q") ?? "")) search.value = now.get("q") ?? "";
  for (const key of FILTERS) byId(key).value = now.get(key) ?? "";
  drawList(now);
  // The view that scrolls takes the focus, so that the arrow and page keys work at once.
  if (isNewView && document.activeElement !== search) (onRuns ? detail : byId("overview")).focus({ preventScroll: true });
  drawRun(now);
}

function move(by) {
  const shown = listed();
  const run = shown[shown.findIndex(({ id }) => id === drawnId) + by];
  if (!run) return;
  go({ run: run.id, step: null }, { replace: drawnId !== null });
  run.link.focus();
}

function back() {
  if (drawnId === null) {
    location.hash = "";
    return;
  }
  const left = runs.find(({ id }) => id === drawnId);
  go({ run: null, step: null });
  left?.link.focus();
}

function openBestMatch() {
  const shown = listed();
  const run = shown.find(({ id }) => id.toLowerCase() === wantedText()) ?? shown[0];
  if (!run) return;
  go({ run: run.id });
  detail.focus();
}

const KEYS = { "/": () => search.select(), j: () => move(1), k: () => move(-1), Escape: back };
const KEYS_IN_THE_LIST = { ...KEYS, ArrowDown: KEYS.j, ArrowUp: KEYS.k };

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const keys = byId("list").contains(event.target) ? KEYS_IN_THE_LIST : KEYS;
  if (event.target === search) {
    if (event.key === "Enter") openBestMatch();
    if (event.key === "Escape" && !search.value) search.blur();
  } else if (event.key in keys && event.target.tagName !== "SELECT") {
    event.preventDefault();
    keys[event.key]();
  }
});

search.addEventListener("input", () => go({ q: search.value, run: null, step: null }, { replace: !byId("runs").hidden }));
for (const key of FILTERS) {
  byId(key).addEventListener("change", (event) => go({ [key]: event.target.value, run: null, step: null }));
}

detail.addEventListener("click", ({ target }) => {
  if (target.matches("[data-to-step]") && target.href === location.href) draw();
  if (!target.matches(".open-all")) return;
  const steps = [...detail.querySelectorAll(".step")];
  const open = steps.some((step) => !step.open);
  for (const step of steps) step.open = open;
});

function rememberedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem("failchain-theme", chosen);
    return localStorage.getItem("failchain-theme") ?? "";
  } catch {
    return chosen ?? ""; // some browsers give a local file no storage
  }
}

const root = document.documentElement;
root.dataset.theme = rememberedTheme();
byId("theme").addEventListener("click", () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = rememberedTheme(isDark ? "light" : "dark");
});

addEventListener("hashchange", draw);
draw();
