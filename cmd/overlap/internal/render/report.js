const form = document.getElementById("filters");
const tiles = [...document.querySelectorAll(".tile")];
const findings = [...document.querySelectorAll(".finding")].map((element) => ({
  element,
  text: element.querySelector(".members").textContent.toLowerCase(),
}));
let pickedTile = "";

function filter() {
  const choices = new FormData(form);
  const levels = choices.getAll("level");
  const rules = choices.getAll("rule");
  const wanted = choices.get("text").trim().toLowerCase();
  const isChosen = ({ level, rule }) => levels.includes(level) && rules.includes(rule);

  for (const tile of tiles) {
    tile.hidden = !isChosen(tile.dataset);
    if (tile.hidden && tile.dataset.tile === pickedTile) pickedTile = "";
    tile.setAttribute("aria-pressed", tile.dataset.tile === pickedTile);
  }
  let shown = 0;
  for (const { element, text } of findings) {
    const inTile = !pickedTile || element.dataset.tile === pickedTile;
    element.hidden = !(inTile && isChosen(element.dataset) && text.includes(wanted));
    if (!element.hidden) shown++;
  }
  document.getElementById("shown").textContent = `${shown} of ${findings.length} shown`;
}

for (const tile of tiles) {
  tile.addEventListener("click", () => {
    pickedTile = pickedTile === tile.dataset.tile ? "" : tile.dataset.tile;
    filter();
  });
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
filter();
