const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("filters");
const boxes = [...form.querySelectorAll("[type=checkbox]")];
const findings = [...document.querySelectorAll(".finding")].map((element, i) => ({ element, ...data.findings[i], usual: `${data.findings[i].between}` }));
const names = new Set([...data.names, ...findings.flatMap(({ members }) => members.flatMap((member) => member.names))].map((name) => name.toLowerCase()));
// The browser's saved scroll position is wrong after a reload, because only one finding is open then.
history.scrollRestoration = "manual";
let current = null; // the finding named in the URL
let linked = null; // a linked finding, which ignores the filters until they change

function filter() {
  const choices = new FormData(form);
  const levels = choices.getAll("level");
  const rules = choices.getAll("rule");
  const wanted = choices.get("text").trim().toLowerCase();
  // An exact name matches only that entry, and not longer names that contain it.
  const matches = wanted && names.has(wanted)
    ? (member) => member.names.some((name) => name.toLowerCase() === wanted)
    : (member) => `${member.names.join(" ")} ${member.place}`.toLowerCase().includes(wanted);
  let shown = 0;
  for (const { element, members } of findings) {
    element.hidden = element !== linked && !(levels.includes(element.dataset.level) && rules.includes(element.dataset.rule) && members.some(matches));
    if (!element.hidden) shown++;
  }
  document.getElementById("shown").textContent = `${shown} of ${findings.length} shown`;
  const notice = document.getElementById("nothing");
  notice.hidden = shown > 0 || !wanted;
  notice.textContent = whyNothing(wanted, findings.some(({ members }) => members.some(matches)));
}

// whyNothing explains a search with no result. isFiltered is true if only the checkboxes hide its findings.
function whyNothing(wanted, isFiltered) {
  if (isFiltered) return `The levels and rules that you have unticked hide every finding for “${wanted}”.`;
  if (names.has(wanted)) return `“${wanted}” was read, and is in no finding.`;
  if (data.partial) return `No finding matches “${wanted}”. This page knows only the candidates and their neighbours, and none has that name.`;
  return `No finding matches “${wanted}”, and no entry has that name.`;
}

// compare adds the diff to a finding when that is first opened.
function compare(finding) {
  const { element, members, between, actions = [] } = finding;
  if (finding.draw || !element.open) return;
  const panels = make("div", "");
  const labels = shortLabels(members.map((member) => member.place));
  const picks = members.length <= 2 ? [] : between.map((_, side) => {
    const select = make("select", "", ...labels.map((label, i) => new Option(label, i)));
    select.setAttribute("aria-label", side ? "Second member" : "First member");
    select.addEventListener("change", () => {
      between[side] = Number(select.value);
      finding.draw();
      remember(finding);
    });
    return select;
  });
  finding.draw = () => {
    picks.forEach((select, side) => (select.value = between[side]));
    element.querySelector("a.link").hash = `${between}` === finding.usual ? element.id : `${element.id}&pair=${between}`;
    element.querySelector(".no-pair")?.remove();
    panels.replaceChildren(...panelsOf(between.map((i) => members[i]), actions));
  };
  if (picks.length) element.append(make("p", "picks", "Compare ", picks[0], " with ", picks[1]));
  element.append(panels);
  finding.draw();
}

// A picker on a phone shows about this many characters.
const labelWidth = 36;

// shortLabels leaves out the folders that all places start with, and the file name if all have it.
// Of a label that is still too long, it keeps the start, and the part where it differs from the label that is most like it.
function shortLabels(places) {
  const folders = places[0].split("/").slice(0, -2);
  while (!places.every((place) => place.startsWith(folders.map((folder) => `${folder}/`).join("")))) folders.pop();
  const skipped = folders.reduce((length, folder) => length + folder.length + 1, 0);
  const labels = places.map((place) => place.slice(skipped).replace(/\/SKILL\.md:\d+$/, ""));
  const sorted = labels.toSorted();
  const agreed = new Map(sorted.map((label, i) => [label, Math.max(commonStart(label, sorted[i - 1]), commonStart(label, sorted[i + 1]))]));
  return labels.map((label) => {
    if (label.length <= labelWidth) return label;
    const [head, from] = [labelWidth / 3, Math.min(agreed.get(label) - 6, label.length - (2 * labelWidth) / 3)];
    const shown = from > head ? `${label.slice(0, head)}…${label.slice(from)}` : label;
    return shown.length > labelWidth + 1 ? `${shown.slice(0, labelWidth)}…` : shown;
  });
}

function commonStart(a, b = "") {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

// remember puts a finding, its pair and the filters in the URL, as in #ID&pair=0,2&text=pg&hide=note.
function remember(finding) {
  current = finding;
  const state = new URLSearchParams();
  if (current && `${current.between}` !== current.usual) state.set("pair", current.between);
  if (form.text.value) state.set("text", form.text.value);
  for (const box of boxes) if (!box.checked) state.append("hide", box.value);
  history.replaceState(null, "", `#${current?.element.id ?? ""}${state.size ? `&${state}` : ""}`);
  document.getElementById("unknown").hidden = true;
}

// follow opens the finding and applies the filters that the URL names. A finding's own link keeps the filters that are set.
function follow() {
  const [id, ...rest] = location.hash.slice(1).split("&");
  const state = new URLSearchParams(rest.join("&"));
  if (state.has("text") || state.has("hide")) {
    form.text.value = state.get("text") ?? "";
    for (const box of boxes) box.checked = !state.getAll("hide").includes(box.value);
  }
  const finding = findings.find(({ element }) => element.id === id);
  const pair = (state.get("pair") ?? finding?.usual ?? "").split(",").map(Number);
  const isPair = pair.length === 2 && pair.every((i) => finding?.members[i]);
  linked = finding?.element;
  filter();
  if (finding) {
    if (isPair) finding.between.splice(0, 2, ...pair);
    linked.open = true;
    compare(finding);
    finding.draw();
    if (isPair) {
      remember(finding);
    } else {
      linked.firstElementChild.after(make("p", "notice no-pair", "The address asks for a pair that this finding does not have, so another pair is shown."));
    }
    linked.scrollIntoView();
  }
  const notice = document.getElementById("unknown");
  notice.hidden = id === "" || document.getElementById(id) !== null;
  if (!finding) (notice.hidden ? document.getElementById(id) : notice)?.scrollIntoView();
}

// The bar stays at the top, so whatever is scrolled to must stop below it.
function makeRoomForBar() {
  const height = getComputedStyle(form).position === "sticky" ? form.offsetHeight : 0;
  document.documentElement.style.setProperty("--bar", `${height + 6}px`);
}

for (const finding of findings) {
  finding.element.addEventListener("toggle", () => compare(finding));
  // The click comes before the finding opens or closes.
  finding.element.firstElementChild.addEventListener("click", ({ target }) => {
    if (!target.matches("a") && (!finding.element.open || current === finding)) remember(finding.element.open ? null : finding);
  });
  compare(finding);
}
form.addEventListener("input", () => {
  linked = null;
  filter();
  remember(current?.element.hidden ? null : current);
});
form.addEventListener("submit", (event) => event.preventDefault());
// A link to the current URL fires no hashchange event.
addEventListener("click", ({ target }) => target.matches("a.link") && target.hash === location.hash && follow());
addEventListener("hashchange", follow);
addEventListener("pageshow", follow);
new ResizeObserver(makeRoomForBar).observe(form);
makeRoomForBar();
follow();
