// Repository text only ever becomes text nodes. Long lists are drawn a page at a time.
const { skills, rules, findings } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 100;
const FILTERS = ["kind", "severity", "criterion", "folder", "status"];
const WEIGHT = { BLOCKER: 1e10, HIGH: 1e5, MID: 1 };
const MARKS = {
  upheld: "A person has agreed that this is a defect.",
  pending: "Found by a check that is newer than the baseline, so --new-only does not count it.",
};
const isHouse = (finding) => finding.kind === "House rules";
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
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

const code = (text) => text && make("code", {}, text);
const standing = ({ id, status, mark }) => [id, status, mark].filter(Boolean).join(" · ");

// The other findings of one cause, listed only once they are asked for.
function others(group) {
  const list = make("ul", {});
  const item = (finding) => make("li", {}, code(finding.place), ` ${finding.observed} `,
    make("span", { className: "quiet" }, standing(finding)));
  const ontoggle = () => list.children.length || group.slice(1).forEach((finding) => list.append(item(finding)));
  return make("details", { ontoggle }, make("summary", {}, `${counted(group.length - 1, "more place")} with the same cause`), list);
}

function card(group) {
  const [finding] = group;
  const command = code(finding.evidence_cmd);
  const button = make("button", { type: "button", onclick: () => copy(button, command) }, "Copy");
  button.ariaLabel = `Copy the evidence command of ${finding.id}`;
  const rows = {
    Where: code(finding.place), Line: code(finding.excerpt), Observed: finding.observed, Expected: finding.expected,
    Hosts: finding.hosts, Remedy: finding.remedy, Anchor: code(finding.anchor), Clause: code(finding.clause),
    Dismissed: finding.reason, Status: MARKS[finding.mark], Evidence: make("span", {}, command, button),
    Also: group.length > 1 && others(group),
  };
  const details = Object.entries(rows).filter(([, value]) => value);
  return make("article", { className: finding.severity, tabIndex: -1 },
    make("h4", {},
      make("span", { className: "severity" }, finding.severity),
      make("span", {}, `${finding.criterion} ${rules[finding.criterion]}`),
      group.length > 1 ? make("span", { className: "times" }, `${group.length} places`) : "",
      make("span", { className: "quiet" }, standing(finding))),
    make("dl", {}, ...details.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])));
}

// The findings that pass the filters, those of one cause together, and how many of these groups are drawn.
let groups = [];
let drawn = 0;
const size = (some) => some.reduce((sum, group) => sum + group.length, 0);

function showMoreFindings() {
  const cards = groups.slice(drawn, drawn + PAGE).map(card);
  for (const each of cards) {
    const { kind } = groups[drawn][0];
    if (kind !== groups[drawn++ - 1]?.[0].kind) {
      const total = size(groups.filter(([finding]) => finding.kind === kind));
      byId("findings").append(make("h3", {}, `${kind}: ${counted(total, "finding")}`));
    }
    byId("findings").append(each);
  }
  byId("more").hidden = drawn === groups.length;
  byId("count").textContent = `Showing ${size(groups.slice(0, drawn))} of ${size(groups)} findings`;
  return cards[0];
}

const valuesOf = (finding, name) => (name === "status" ? [finding.status, finding.mark] : [finding[name]]);

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = FILTERS.map((name) => [name, byId(name).value]).filter(([, value]) => value);
  const text = (finding) => (finding.text ??= [rules[finding.criterion], ...Object.values(finding)].join(" ").toLowerCase());
  const causes = new Map();
  for (const finding of findings) {
    const isChosen = chosen.every(([name, value]) => valuesOf(finding, name).includes(value));
    if (!isChosen || !words.every((word) => text(finding).includes(word))) continue;
    if (!causes.has(finding.cause)) causes.set(finding.cause, []);
    causes.get(finding.cause).push(finding);
  }
  [groups, drawn] = [[...causes.values()], 0];
  byId("findings").replaceChildren();
  showMoreFindings();
}

function choose(values) {
  for (const name of [...FILTERS, "search"]) byId(name).value = values[name] ?? "";
  filter();
  byId("findings-heading").focus();
}

// Within a severity the rare comes first, so that a lone finding is not buried under a common one.
const totals = {};
for (const { criterion } of findings) totals[criterion] = (totals[criterion] ?? 0) + 1;
findings.sort((a, b) =>
  isHouse(a) - isHouse(b) || WEIGHT[b.severity] - WEIGHT[a.severity] || totals[a.criterion] - totals[b.criterion]
  || (a.status === "dismissed") - (b.status === "dismissed"));

// Each rule and each cell keeps its first finding, which is its worst.
const rows = new Map();
const columns = new Map();
for (const finding of findings) {
  const { folder, criterion, severity } = finding;
  if (!rows.has(folder)) rows.set(folder, { folder, weights: [0, 0], cells: new Map() });
  const { weights, cells } = rows.get(folder);
  weights[Number(isHouse(finding))] += WEIGHT[severity];
  if (!cells.has(criterion)) cells.set(criterion, { severity, count: 0 });
  cells.get(criterion).count += 1;
  if (!columns.has(criterion)) columns.set(criterion, finding);
}
const ranked = [...rows.values()].sort((a, b) => b.weights[0] - a.weights[0] || b.weights[1] - a.weights[1]);
const ruleIds = [...columns.keys()];
const namesakes = new Map();
const lastName = (folder) => folder.split("/").pop();
for (const folder of skills) namesakes.set(lastName(folder), namesakes.has(lastName(folder)));

function chooser(text, title, values, className = "") {
  return make("button", { type: "button", tabIndex: -1, className, title, ariaLabel: title, onclick: () => choose(values) }, text);
}

function showMoreSkills() {
  const body = byId("map").tBodies[0];
  for (const { folder, cells } of ranked.slice(body.rows.length, body.rows.length + PAGE)) {
    const cell = (criterion, { count, severity } = {}) => count
      ? chooser(String(count), `${folder}: ${count} of ${criterion} ${rules[criterion]}`, { folder, criterion }, severity)
      : "";
    body.append(make("tr", {},
      make("th", { scope: "row" }, chooser(namesakes.get(lastName(folder)) ? folder : lastName(folder), folder, { folder })),
      ...ruleIds.map((criterion) => make("td", {}, cell(criterion, cells.get(criterion))))));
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
  const values = [...new Set(findings.flatMap((finding) => valuesOf(finding, name)))].filter(Boolean).sort();
  for (const value of values) byId(name).append(make("option", { value }, name === "criterion" ? `${value} ${rules[value]}` : value));
}
const everything = Object.assign(chooser("All skills", "All skills", {}), { tabIndex: 0 });
const heading = (criterion) => make("th", { scope: "col" },
  chooser(`${criterion} ${rules[criterion]}`, `${criterion} ${rules[criterion]}`, { criterion }, columns.get(criterion).severity));
const band = (kind) => {
  const colSpan = ruleIds.filter((criterion) => columns.get(criterion).kind === kind).length;
  return colSpan ? make("td", { className: "band", colSpan }, kind) : "";
};
byId("map").append(
  make("thead", {},
    make("tr", {}, make("td", {}), band("Broken"), band("House rules")),
    make("tr", {}, make("th", {}, everything), ...ruleIds.map(heading))),
  make("tbody", {}));
const clean = skills.filter((folder) => !rows.has(folder)).length;
byId("clean").textContent = clean ? `${counted(clean, "other skill")} had no finding.` : "";
byId("overview").hidden = !findings.length;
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
