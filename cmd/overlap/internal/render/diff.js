// If aligning two texts needs a table with more cells than this, their middle is shown as entirely different.
const maxCells = 16e6;

// align returns [i, j] for each step through two lists; -1 stands for the side that lacks the item.
function align(a, b) {
  let head = 0;
  let tail = 0;
  while (head < Math.min(a.length, b.length) && a[head] === b[head]) head++;
  while (head + tail < Math.min(a.length, b.length) && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const n = a.length - head - tail;
  const m = b.length - head - tail;
  const fits = n * m <= maxCells;
  const common = new Uint16Array(fits ? (n + 1) * (m + 1) : 0);
  const at = (i, j) => i * (m + 1) + j;
  for (let i = n - 1; fits && i >= 0; i--) {
    for (let j = m - 1; j >= 0; j--) {
      common[at(i, j)] = a[head + i] === b[head + j] ? common[at(i + 1, j + 1)] + 1 : Math.max(common[at(i + 1, j)], common[at(i, j + 1)]);
    }
  }
  const steps = Array.from({ length: head }, (_, k) => [k, k]);
  for (let i = 0, j = 0; i < n || j < m; ) {
    if (fits && i < n && j < m && a[head + i] === b[head + j]) steps.push([head + i++, head + j++]);
    else if (j === m || (i < n && (!fits || common[at(i + 1, j)] >= common[at(i, j + 1)]))) steps.push([head + i++, -1]);
    else steps.push([-1, head + j++]);
  }
  for (let k = tail; k > 0; k--) steps.push([a.length - k, b.length - k]);
  return steps;
}

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

const wordsOf = (text) => text.match(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|[\p{L}\p{N}_-]+|\s+|./gu) ?? [];

// changedWords returns each line's words, with those that the other lacks wrapped; or null if the two are unrelated.
function changedWords(before, after) {
  const words = [wordsOf(before), wordsOf(after)];
  const steps = align(...words);
  const kept = steps.reduce((sum, [i, j]) => sum + (i >= 0 && j >= 0 ? words[0][i].length : 0), 0);
  if (2 * kept < Math.min(before.length, after.length)) return null;
  return words.map((own, side) =>
    steps.filter((step) => step[side] >= 0).map((step) => (step[1 - side] >= 0 ? own[step[side]] : make(side ? "ins" : "del", "", own[step[side]]))));
}

// rowsOf aligns two lists of {number, text}. The twin of a replaced line is the line that replaces it.
function rowsOf(left, right) {
  const steps = align(...[left, right].map((lines) => lines.map((line) => line.text.trimEnd())));
  const rows = steps.map(([i, j]) => ({ left: left[i], right: right[j], text: (left[i] ?? right[j]).text }));
  for (let start = 0; start < rows.length; ) {
    let middle = start;
    while (middle < rows.length && !rows[middle].right) middle++;
    let end = middle;
    while (end < rows.length && !rows[end].left) end++;
    for (let k = 0; k < Math.min(middle - start, end - middle); k++) {
      rows[start + k].twin = rows[middle + k];
      [rows[start + k].words, rows[middle + k].words] = changedWords(rows[start + k].text, rows[middle + k].text) ?? [];
    }
    start = Math.max(end, start + 1);
  }
  return rows;
}

// diff draws a unified diff. Runs of equal lines are folded unless keepsAll is set. A line with a shared action is never folded.
function diff(left, right, actions, keepsAll) {
  const rows = rowsOf(left, right);
  const hasAction = (row) => actions.some((action) => row.text.includes(action));
  const draw = (row) => {
    const [kind, sign] = !row.right ? ["removed", "−"] : !row.left ? ["added", "+"] : ["same", ""];
    return make("div", `row ${kind}${hasAction(row) ? " action" : ""}`,
      make("i", "", row.left?.number ?? ""), make("i", "", row.right?.number ?? ""), make("b", "", sign), make("span", "", ...(row.words ?? [row.text])));
  };
  const context = 2;
  const matters = rows.map((row) => keepsAll || !row.left || !row.right || hasAction(row));
  const isShown = (k) => matters.slice(Math.max(0, k - context), k + context + 1).includes(true);
  const table = make("div", "diff");
  for (let k = 0; k < rows.length; ) {
    const folded = [];
    while (k < rows.length && !isShown(k)) folded.push(rows[k++]);
    if (folded.length > 1) {
      const fold = make("button", "fold", `${folded.length} equal lines`);
      fold.addEventListener("click", () => fold.replaceWith(...folded.map(draw)));
      table.append(fold);
    } else {
      table.append(draw(folded[0] ?? rows[k++]));
    }
  }
  return table;
}
