// panelsOf returns all that is shown of two members: what differs in their bundles, and then in their text.
function panelsOf(pair, actions) {
  const files = pair.map((member) => member.file);
  if (pair[0].scenario) return [sideBySide(pair)];
  const panels = [...bundleDifferences(files), unified(files, pair.map((member) => member.spans), actions)];
  if (pair.some((member) => member.seen)) panels.unshift(unified(pair.map((member) => member.seen ?? member.file), [], actions));
  return panels;
}

function linesOf(file, spans) {
  const lines = data.files[file]?.map((text, i) => ({ number: i + 1, text }));
  return lines && spans ? spans.flatMap(([first, last]) => lines.slice(first - 1, last)) : lines;
}

const noRoom = () => make("p", "muted", "This page has no room for their text; overlap explain shows it.");

function unified(files, spans, actions) {
  const [left, right] = files.map((file, side) => linesOf(file, spans[side]));
  if (!left || !right) return noRoom();
  const legend = make("figcaption", "",
    make("span", "removed", `− only in ${files[0]}`), make("span", "added", `+ only in ${files[1]}`),
    make("span", "", "unmarked: in both; line numbers: − on the left, + on the right"));
  if (actions.length) legend.append(make("span", "action", "a line with a shared action"));
  return make("figure", "", legend, diff(left, right, actions, Boolean(spans[0])));
}

// gherkinLines returns a scenario's lines without indentation and the padding of cells, which mean nothing.
// Within a doc string they do, so there it removes only the indentation of the opening quotes.
function gherkinLines(member) {
  let opening = null; // the indentation and the quotes of the open doc string
  return linesOf(member.file, member.spans)?.map(({ number, text }) => {
    const isMarked = member.marked?.some(([first, last]) => first <= number && number <= last);
    const trimmed = text.trim();
    if (opening && !trimmed.startsWith(opening[2])) return { number, isMarked, text: text.replace(new RegExp(`^ {0,${opening[1].length}}`), "") };
    opening = opening ? null : text.match(/^( *)("""|```)/);
    return { number, isMarked, text: trimmed.startsWith("|") ? trimmed.replace(/ *\| */g, " | ").trim() : trimmed };
  });
}

// sideBySide draws two scenarios in two columns.
function sideBySide(pair) {
  const [left, right] = pair.map(gherkinLines);
  if (!left || !right) return noRoom();
  const rows = rowsOf(left, right);
  const twins = new Set(rows.map((row) => row.twin));
  const cell = (row, side) => {
    const line = row?.[side];
    const kind = !line || (row.left && row.right) ? "same" : side === "left" ? "removed" : "added";
    return make("div", `cell ${kind}${line?.isMarked ? " marked" : ""}`, make("i", "", line?.number ?? ""), make("span", "", ...(line ? row.words ?? [line.text] : [])));
  };
  const legend = make("figcaption", "sides", make("span", "removed", `left: ${pair[0].place}`), make("span", "added", `right: ${pair[1].place}`));
  if (pair.some((member) => member.marked)) legend.append(make("span", "marked", "a line that is repeated"));
  return make("figure", "", legend,
    make("div", "diff", ...rows.filter((row) => !twins.has(row)).map((row) => make("div", "row sides", cell(row, "left"), cell(row.twin ?? row, "right")))));
}

// fileDiff shows how two bundled files of one name differ, once the reader opens it.
function fileDiff(folders, name) {
  const files = folders.map((folder) => folder + name);
  const details = make("details", "", make("summary", "", `differs: ${name}`));
  const draw = () => details.append(files.some((file) => data.files[file] === null) ? make("p", "muted", "Their text is not in this page.") : unified(files, [], []));
  details.addEventListener("toggle", draw, { once: true });
  return details;
}

// bundleDifferences lists the bundled files that would be lost with either member.
function bundleDifferences(files) {
  const [left, right] = files.map((file) => new Map(Object.entries(data.bundles[file] ?? {})));
  const folders = files.map((file) => file.replace(/[^/]*$/, ""));
  const items = [...new Set([...left.keys(), ...right.keys()])].sort().filter((name) => left.get(name) !== right.get(name)).map((name) => {
    if (!right.has(name)) return make("li", "removed", `− only in ${folders[0]}${name}`);
    return left.has(name) ? make("li", "", fileDiff(folders, name)) : make("li", "added", `+ only in ${folders[1]}${name}`);
  });
  if (!items.length) return [];
  const diffs = items.flatMap((item) => [...item.querySelectorAll("details")]);
  for (const details of diffs.slice(0, 3)) details.open = true;
  return [make("figure", "bundle", make("figcaption", "", `Bundled files that differ: ${items.length}`), make("ul", "", ...items))];
}
