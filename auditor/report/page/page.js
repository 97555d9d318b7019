// Repository text only ever becomes text nodes. Long lists are drawn a page at a time.
const { skills, rules, findings } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 100;
const FILTERS = ["severity", "criterion", "folder", "status"];
const WEIGHT = { BLOCKER: 1e10, HIGH: 1e5, MID: 1 };
const byId = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

async function copy(button, code) {
  getSelection().selectAllChildren(code);
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function card(finding) {
  const code = (text) => text && make("code", {}, text);
  const command = code(finding.evidence_cmd);
  const button = make("button", { type: "button", onclick: () => copy(button, command) }, "Copy");
  button.ariaLabel = `Copy the evidence command of ${finding.id}`;
  const rows = {
    Where: code(finding.place), Line: code(finding.excerpt), Observed: finding.observed, Expected: finding.expected,
    Remedy: finding.remedy, Anchor: code(finding.anchor), Clause: code(finding.clause), Dismissed: finding.reason,
    Evidence: make("span", {}, command, button),
  };
  const details = Object.entries(rows).filter(([, value]) => value);
  return make("article", { className: finding.severity, tabIndex: -1 },
    make("h3", {},
      make("span", { className: "severity" }, finding.severity),
      make("span", {}, `${finding.criterion} ${rules[finding.criterion]}`),
      make("span", { className: "quiet" }, `${finding.id} · ${finding.status}`)),
    make("dl", {}, ...details.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])));
}

let matching = [];

function showMoreFindings() {
  const list = byId("findings");
  const cards = matching.slice(list.children.length, list.children.length + PAGE).map(card);
  list.append(...cards);
  byId("more").hidden = list.children.length === matching.length;
  byId("count").textContent = `Showing ${list.children.length} of ${matching.length} findings`;
  return cards[0];
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = FILTERS.map((name) => [name, byId(name).value]).filter(([, value]) => value);
  const text = (finding) => (finding.text ??= [rules[finding.criterion], ...Object.values(finding)].join(" ").toLowerCase());
  matching = findings.filter((finding) =>
    chosen.every(([name, value]) => finding[name] === value) && words.every((word) => text(finding).includes(word)));
  byId("findings").replaceChildren();
  showMoreFindings();
}

function choose(values) {
  for (const name of [...FILTERS, "search"]) byId(name).value = values[name] ?? "";
  filter();
  byId("findings-heading").focus();
}

const rows = new Map(skills.map((folder) => [folder, { folder, weight: 0, cells: new Map() }]));
const columns = new Map();
for (const { folder, criterion, severity } of findings) {
  if (!rows.has(folder)) rows.set(folder, { folder, weight: 0, cells: new Map() });
  const row = rows.get(folder);
  row.weight += WEIGHT[severity];
  row.cells.set(criterion, (row.cells.get(criterion) ?? 0) + 1);
  columns.set(criterion, severity);
}
// Within a severity the rare comes first, so that a lone finding is not buried under a house rule.
const totals = {};
for (const { criterion } of findings) totals[criterion] = (totals[criterion] ?? 0) + 1;
findings.sort((a, b) => WEIGHT[b.severity] - WEIGHT[a.severity] || totals[a.criterion] - totals[b.criterion]);
const ranked = [...rows.values()].sort((a, b) => b.weight - a.weight);
const ruleIds = [...columns.keys()].sort((a, b) => WEIGHT[columns.get(b)] - WEIGHT[columns.get(a)] || (a < b ? -1 : 1));

function chooser(text, title, values) {
  const className = columns.get(values.criterion) ?? "";
  return make("button", { type: "button", tabIndex: -1, className, title, ariaLabel: title, onclick: () => choose(values) }, text);
}

function showMoreSkills() {
  const body = byId("map").tBodies[0];
  for (const { folder, cells } of ranked.slice(body.rows.length, body.rows.length + PAGE)) {
    const name = folder || "(repository)";
    const label = name.split("/").pop();
    const cell = (criterion) => cells.has(criterion)
      ? chooser(String(cells.get(criterion)), `${name}: ${cells.get(criterion)} of ${criterion}`, { folder, criterion })
      : "";
    body.append(make("tr", {},
      make("th", { scope: "row" }, cells.size ? chooser(label, name, { folder }) : make("button", { disabled: true, title: name }, label)),
      ...ruleIds.map((criterion) => make("td", {}, cell(criterion)))));
  }
  byId("more-skills").hidden = body.rows.length === ranked.length;
}

// The map is one stop for the Tab key, however many cells it has.
function moveInMap(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  const from = event.target.closest("td, th");
  if (!step || !from) return;
  event.preventDefault();
  let [row, column] = [from.parentElement.rowIndex, from.cellIndex];
  for (let cell; (cell = byId("map").rows[(row += step[0])]?.cells[(column += step[1])]); ) {
    const button = cell.querySelector("button:enabled");
    if (button) {
      [event.target.tabIndex, button.tabIndex] = [-1, 0];
      return button.focus();
    }
  }
}

for (const name of FILTERS) {
  const values = [...new Set(findings.map((finding) => finding[name]))].filter(Boolean).sort();
  for (const value of values) byId(name).append(make("option", { value }, name === "criterion" ? `${value} ${rules[value]}` : value));
}
const everything = Object.assign(chooser("All skills", "All skills", {}), { tabIndex: 0 });
byId("map").append(
  make("thead", {}, make("tr", {}, make("th", {}, everything),
    ...ruleIds.map((criterion) => make("th", { scope: "col" }, chooser(criterion, `${criterion} ${rules[criterion]}`, { criterion }))))),
  make("tbody", {}));
byId("map").onkeydown = moveInMap;
byId("filters").oninput = byId("filters").onchange = (event) => {
  // Leaving the search box must not redraw the list under the pointer.
  if ((event.type === "input") === (event.target.id === "search")) filter();
};
byId("filters").onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => choose({});
byId("more").onclick = () => showMoreFindings().focus();
byId("more-skills").onclick = showMoreSkills;
document.onkeydown = (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    byId("search").focus();
  }
};
showMoreSkills();
filter();
