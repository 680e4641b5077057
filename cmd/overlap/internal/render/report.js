const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("filters");
const findings = [...document.querySelectorAll(".finding")].map((element, i) => ({ element, ...data.findings[i] }));
const names = new Set(findings.flatMap(({ members }) => members.map((member) => member.name.toLowerCase())));
let linked = null; // shown whatever the filters, until they are changed

function filter() {
  const choices = new FormData(form);
  const levels = choices.getAll("level");
  const rules = choices.getAll("rule");
  const wanted = choices.get("text").trim().toLowerCase();
  // A whole name means that skill, and not every longer name that holds it.
  const matches = wanted && names.has(wanted)
    ? ({ name }) => name.toLowerCase() === wanted
    : ({ name, place }) => `${name} ${place}`.toLowerCase().includes(wanted);
  let shown = 0;
  for (const { element, members } of findings) {
    element.hidden = element !== linked && !(levels.includes(element.dataset.level) && rules.includes(element.dataset.rule) && members.some(matches));
    if (!element.hidden) shown++;
  }
  document.getElementById("shown").textContent = `${shown} of ${findings.length} shown`;
}

function linesOf(file, spans) {
  const lines = data.files[file]?.map((text, i) => ({ number: i + 1, text }));
  return lines && spans ? spans.flatMap(([first, last]) => lines.slice(first - 1, last)) : lines;
}

function panel(files, spans, actions) {
  const [left, right] = files.map((file, side) => linesOf(file, spans[side]));
  if (!left || !right) return make("p", "muted", "This page has no room for their text; overlap explain shows it.");
  const legend = make("figcaption", "", make("span", "removed", `− only in ${files[0]}`), make("span", "added", `+ only in ${files[1]}`), make("span", "", "unmarked: in both"));
  if (actions.length) legend.append(make("span", "action", "a line with a shared action"));
  return make("figure", "", legend, diff(left, right, actions, Boolean(spans[0])));
}

// compare adds the diff to a finding when that is first opened.
function compare(finding) {
  const { element, members, between, actions = [] } = finding;
  if (finding.isDrawn || !element.open) return;
  finding.isDrawn = true;
  const panels = make("div", "");
  const draw = () => {
    const pair = between.map((i) => members[i]);
    panels.replaceChildren(panel(pair.map((m) => m.file), pair.map((m) => m.spans), actions));
    if (pair.some((m) => m.seen)) panels.prepend(panel(pair.map((m) => m.seen ?? m.file), [], actions));
  };
  if (members.length > 2) {
    const picks = between.map((chosen, side) => {
      const select = make("select", "", ...members.map((m, i) => new Option(m.place, i, false, i === chosen)));
      select.setAttribute("aria-label", side ? "Second member" : "First member");
      select.addEventListener("change", () => {
        between[side] = Number(select.value);
        draw();
      });
      return select;
    });
    element.append(make("p", "picks", "Compare ", picks[0], " with ", picks[1]));
  }
  element.append(panels);
  draw();
}

function follow() {
  const finding = findings.find(({ element }) => `#${element.id}` === location.hash);
  linked = finding?.element;
  filter();
  if (!finding) return;
  linked.open = true;
  compare(finding);
  const bar = getComputedStyle(form).position === "sticky" ? form.offsetHeight : 0;
  linked.style.scrollMarginTop = `${bar + 4}px`;
  linked.scrollIntoView();
}

for (const finding of findings) {
  finding.element.addEventListener("toggle", () => compare(finding));
  compare(finding);
}
form.addEventListener("input", () => {
  linked = null;
  filter();
});
form.addEventListener("submit", (event) => event.preventDefault());
// A link to the address that is already shown changes no hash.
addEventListener("click", ({ target }) => target.matches("a.link") && target.hash === location.hash && follow());
addEventListener("hashchange", follow);
addEventListener("pageshow", follow);
follow();
