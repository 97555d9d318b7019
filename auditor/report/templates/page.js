// Repository text only ever becomes text nodes. Long lists are drawn a part at a time.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const LONGEST = 200;
const CHOICES = ["criterion", "label", "status"];
const FILTERS = ["search", "folder", ...CHOICES];
const OUTSIDE = "(outside the skills)";
const ECHO = '; echo "exit $? (0: it stands)"';
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const byId = (id) => document.getElementById(id);

// The reverse of `pack` in data.py.
function unpack([parent, name, shape]) {
  const parts = { "\x01": data.texts[parent], "\x02": data.texts[name] };
  const texts = data.shapes[shape].map((text) => data.texts[text].replace(/[\x01\x02]/g, (mark) => parts[mark]));
  return [data.texts[parent] + data.texts[name] || OUTSIDE, ...texts];
}
const withNames = (row, fields) => Object.fromEntries(unpack(row).map((text, at) => [fields[at], text]));
const FINDING = "folder section criterion label level status upheld place observed expected remedy excerpt evidence hosts clause reason".split(" ");
const POWER = "folder holder kind value place mark".split(" ");
const findings = data.findings.map((row) => ({ ...withNames(row, FINDING), id: row[3], cause: row[4] }));
const powers = data.powers?.map((row) => withNames(row, POWER));
const skills = new Map(data.skills.map((row) => [unpack(row)[0], row]));
const folders = new Set([...findings.map(({ folder }) => folder), ...skills.keys()]);

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) groups.get(key(row))?.push(row) ?? groups.set(key(row), [row]);
  return [...groups.values()];
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const code = (text, className = "") => text && make("code", { className }, text);
const quiet = (text) => make("span", { className: "quiet" }, text);
const spans = (text) => text && make("span", {}, ...text.split(/(?<!`)`([^`]+)`(?!`)/).map((part, at) => (at % 2 ? code(part) : part)));
const lastName = (folder) => (folder === "." && data.rootSkill) || folder.split("/").pop();
const parentOf = (folder) => folder.split("/").slice(0, -1).join("/");
const named = (folder) => make("span", { className: "named" }, lastName(folder), " ", make("small", {}, parentOf(folder)));
const terms = (pairs) => make("dl", {}, ...pairs.filter(([, value]) => value).flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));

// Draws the first items into `list`, and gives it with a button for the others.
function inParts(list, items, first, draw) {
  const more = make("button", { type: "button", className: "more" });
  const add = (count) => {
    const drawn = items.slice(list.children.length, list.children.length + count).map(draw);
    list.append(...drawn);
    const left = items.length - list.children.length;
    const words = ["Show", Math.min(left, PAGE), list.children.length && "more", left > PAGE && `of ${left.toLocaleString("en")}`];
    more.textContent = words.filter(Boolean).join(" ");
    more.hidden = !left;
    return drawn[0];
  };
  more.onclick = () => Object.assign(add(PAGE), { tabIndex: -1 }).focus();
  add(first);
  return [list, more];
}

// What is folded is drawn only once it is opened.
function folded(summary, draw, properties = {}) {
  const details = make("details", properties, make("summary", {}, ...summary));
  details.ontoggle = () => details.children.length > 1 || details.append(...draw());
  if (details.open) details.ontoggle();
  return details;
}

// Findings

async function copy(button, command) {
  getSelection().selectAllChildren(command);
  const copied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
  button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

const standing = ({ id, status, upheld }) => quiet([id, status, upheld].filter(Boolean).join(" · "));

function card([finding, ...others]) {
  // Most commands print nothing, so the one that is copied says how it ended.
  const [enter, leave] = data.enter ? [`(${data.enter} && { `, "; })"] : ["", ""];
  const command = make("code", { className: "evidence" }, quiet(enter), finding.evidence, quiet(leave + ECHO));
  const button = make("button", { type: "button", onclick: () => copy(button, command) }, "Copy");
  button.ariaLabel = `Copy the evidence command of ${finding.id}`;
  const other = (each) => make("li", {}, code(each.place), " ", each.observed === finding.observed ? "" : spans(each.observed), " ", standing(each));
  return make("article", {},
    make("p", {}, code(finding.place, "place"), " ", standing(finding), " ",
      others.length ? make("span", { className: "times" }, counted(others.length + 1, "place")) : ""),
    make("p", {}, spans(finding.observed)),
    terms(Object.entries({
      Remedy: spans(finding.remedy), Line: code(finding.excerpt), Expected: spans(finding.expected), Hosts: finding.hosts,
      Clause: code(finding.clause), Dismissed: finding.reason,
      Evidence: make("span", {}, command, " ", button),
      Also: others.length && folded([`${counted(others.length, "more place")} with the same cause`], () => inParts(make("ul", {}), others, PAGE, other)),
    })));
}

// A common rule shows its first causes only, so that it does not bury the next rule.
function rule(group, isNarrowed) {
  const [{ label, criterion, section }] = group;
  const first = isNarrowed ? PAGE : section === "Broken" ? 3 : 1;
  return make("section", { className: label },
    make("h4", {}, make("span", { className: "level" }, label), ` ${criterion} `, spans(data.rules[criterion]), " ", quiet(counted(group.length, "finding"))),
    ...inParts(make("div", {}), groupBy(group, ({ cause }) => cause), first, card));
}

// A whole path is that skill alone. Anything else is a part of a path, and the best matches are offered.
function matchingSkills(typed) {
  const isWhole = folders.has(typed);
  const part = typed.toLowerCase();
  const matches = isWhole ? [typed] : [...folders].filter((folder) => `${folder} ${lastName(folder)}`.toLowerCase().includes(part));
  const distance = (folder) => (lastName(folder).toLowerCase().includes(part) ? lastName(folder).length : 1e6);
  const offered = isWhole || !typed ? [] : [...matches].sort((a, b) => distance(a) - distance(b)).slice(0, 6);
  byId("matches").replaceChildren(...offered.map((folder) => make("button", { type: "button", onclick: () => choose({ ...chosen(), folder }) }, named(folder))));
  return new Set(matches);
}

// All that the page knows of one skill, beside its findings.
function showSkill(folder) {
  byId("skill").hidden = !skills.has(folder);
  if (!skills.has(folder)) return byId("skill").replaceChildren();
  const [, plugin, ...treated] = unpack(skills.get(folder));
  const hosts = [];
  for (let at = 0; at < treated.length; at += 3) {
    const [state, ids, reason] = treated.slice(at);
    hosts.push(make("div", {}, make("span", { className: `state ${state}` }, state), " ", ids, reason && ": ", spans(reason)));
  }
  const WHEN = ["always (its description)", "when it is used", "on demand"];
  const sizes = (skills.get(folder)[3] ?? []).flatMap((chars, at) => (chars === null ? [] : `${chars.toLocaleString("en")} ${WHEN[at]}`));
  const held = (holder, owner) => powers.filter((power) => power.holder === holder && power.folder === owner);
  const [own, shared] = powers ? [held("skill", folder), held("plugin", plugin)] : [[], []];
  byId("skill").replaceChildren(make("h3", {}, named(folder)), terms(Object.entries({
    Hosts: hosts.length && make("div", {}, ...hosts),
    Cost: sizes.length && `${sizes.join(" · ")}, in characters`,
    Powers: powers && make("div", {}, own.length ? owner(own, { isOpen: true }) : "None of its own.", shared.length ? owner(shared) : ""),
  })));
}

const chosen = () => Object.fromEntries(FILTERS.map((name) => [name, byId(name).value]));
const valuesOf = (finding, name) => (name === "status" ? [finding.status, finding.upheld] : [finding[name]]);
const searched = (finding) => (finding.text ??= [data.rules[finding.criterion], finding.id, ...FINDING.map((name) => finding[name])].join(" ").toLowerCase());
// The filters are kept with the history entry: a browser would put them back only after the list was drawn.
const remember = () => history.replaceState(chosen(), "");

function filter() {
  const values = chosen();
  const words = values.search.toLowerCase().split(/\s+/).filter(Boolean);
  const within = matchingSkills(values.folder.trim());
  const shown = findings.filter((finding) => within.has(finding.folder)
    && CHOICES.every((name) => !values[name] || valuesOf(finding, name).includes(values[name]))
    && words.every((word) => searched(finding).includes(word)));
  const picked = values.folder.trim() && within.size === 1 ? [...within][0] : "";
  const isNarrowed = Boolean(values.criterion || picked);
  showSkill(picked);
  byId("findings").replaceChildren(...groupBy(shown, ({ section }) => section).flatMap((group) => {
    const [{ section }] = group;
    const title = data.newOnly && ["Broken", "House rules"].includes(section) ? `New: ${section.toLowerCase()}` : section;
    const rules = groupBy(group, ({ label, criterion }) => label + criterion);
    return [make("h3", {}, title, " ", quiet(counted(group.length, "finding"))), ...rules.map((each) => rule(each, isNarrowed))];
  }));
  const count = shown.length ? `${shown.length.toLocaleString("en")} of ${counted(findings.length, "finding")}` : "No finding matches.";
  byId("count").textContent = findings.length && Object.values(values).some(Boolean) ? count : "";
  byId("proof").hidden = !shown.length;
  remember();
}

function setFilters(values) {
  for (const name of FILTERS) byId(name).value = values[name] ?? "";
  filter();
}

function choose(values) {
  setFilters(values);
  byId("findings-heading").focus();
  byId("findings-heading").scrollIntoView();
}

function showFindings() {
  for (const name of CHOICES) {
    const values = [...new Set(findings.flatMap((finding) => valuesOf(finding, name)))].filter(Boolean).sort();
    byId(name).append(...values.map((value) => make("option", { value }, name === "criterion" ? titleOf(value) : value)));
    byId(name).hidden = !values.length;
  }
  if (!findings.length) {
    byId("findings-heading").textContent = "Skills";
    byId("search").hidden = true;
  }
  byId("filters").oninput = byId("filters").onchange = (event) => {
    // Leaving a text box must not redraw the list under the pointer.
    if ((event.type === "input") === event.target.matches("input")) filter();
  };
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => choose({});
  document.onkeydown = (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      byId(findings.length ? "search" : "folder").focus();
    }
  };
  window.onhashchange = remember;
  byId("listing").hidden = false;
  setFilters(history.state ?? {});
}

// The map of skills against rules

const titleOf = (criterion) => `${criterion} ${data.rules[criterion].replaceAll("`", "")}`;
const chooser = (content, title, values, className = "") =>
  make("button", { type: "button", tabIndex: -1, className, title, ariaLabel: title, onclick: () => choose(values) }, content);

// The map is one stop for the Tab key, however many cells it has.
function moveInMap(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  const from = event.target.closest("td, th");
  if (!step || !from) return;
  event.preventDefault();
  const map = byId("map");
  let [row, column] = [from.parentElement.rowIndex, from.cellIndex];
  for (let cell; (cell = map.rows[(row += step[0])]?.cells[(column += step[1])]); ) {
    const button = cell.querySelector("button");
    if (!button) continue;
    // The head and the names stay in place, and would cover a cell that is scrolled only to the edge.
    const corner = map.rows[0].cells[0];
    map.parentElement.style.scrollPadding = `${corner.offsetHeight + 6}px 0 0 ${corner.offsetWidth + 6}px`;
    [event.target.tabIndex, button.tabIndex] = [-1, 0];
    button.focus({ preventScroll: true });
    return cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

// Findings come gravest first, so the first of a rule or of a cell gives its colour.
function showMap(standing) {
  const columns = groupBy(standing, ({ criterion }) => criterion).map(([first]) => first);
  const weight = (group) => group.reduce((sum, { section, level }) => sum + (section === "Broken" ? 1e6 : 1) * (level === "error" ? 1e3 : 1), 0);
  const rows = groupBy(standing, ({ folder }) => folder).map((group) => [weight(group), group]).sort((a, b) => b[0] - a[0]);
  const row = ([, group]) => {
    const [{ folder }] = group;
    return make("tr", {}, make("th", { scope: "row" }, chooser(named(folder), folder, { folder })), ...columns.map(({ criterion }) => {
      const own = group.filter((finding) => finding.criterion === criterion);
      return make("td", {}, own.length ? chooser(own.length, `${folder}: ${own.length} of ${titleOf(criterion)}`, { folder, criterion }, own[0].label) : "");
    }));
  };
  const heads = columns.map(({ criterion, label }) => make("th", { scope: "col" }, chooser(titleOf(criterion), titleOf(criterion), { criterion }, label)));
  const everything = Object.assign(chooser("All skills", "All skills", {}), { tabIndex: 0 });
  const [body, more] = inParts(make("tbody", {}), rows, PAGE, row);
  byId("map").append(make("thead", {}, make("tr", {}, make("th", {}, everything), ...heads)), body);
  byId("map").onkeydown = moveInMap;
  const faulty = new Set(standing.map(({ folder }) => folder));
  const clean = [...skills.keys()].filter((folder) => !faulty.has(folder)).length;
  byId("clean").append(more, clean ? ` ${counted(clean, "other skill")} had no error or warning that stands.` : "");
  byId("overview").hidden = rows.length < 2;
}

// Powers

const kinds = (some) => groupBy(some, ({ kind }) => kind);
const isUnasked = ([{ kind }]) => data.unasked.includes(kind);
const kindOf = (group) => make("span", { className: isUnasked(group) ? "unasked" : "" }, group[0].kind);
const totals = (some) => kinds(some).flatMap((group) => [", ", kindOf(group), ` ${group.length.toLocaleString("en")}`]).slice(1);

function power({ kind, value, mark, place }) {
  return make("li", {},
    value.length > LONGEST ? folded([code(`${value.slice(0, LONGEST)}…`)], () => [code(value.slice(LONGEST))]) : code(value),
    " ", make("b", {}, mark), " ", ["script", "binary"].includes(kind) ? "" : quiet(place));
}

// The powers of one skill, plugin or project.
function owner(own, { isOpen, isWhole } = {}) {
  const [{ folder, holder }] = own;
  const name = holder === "project" ? "The project" : `${(holder === "plugin" && data.pluginNames[folder]) || lastName(folder)} (${holder})`;
  // Beside what runs unasked, the rest waits behind its button.
  const first = (group) => (isWhole || isUnasked(group) ? PAGE : !isOpen && isUnasked(own) && group[0].kind !== "tool" ? 0 : 6);
  const draw = () => [terms(kinds(own).map((group) => [kindOf(group), make("div", {}, ...inParts(make("ul", {}), group, first(group), power))]))];
  const summary = [name, " ", make("small", {}, parentOf(folder), parentOf(folder) && " · ", ...totals(own))];
  return folded(summary, draw, { className: "owner", open: isOpen || isUnasked(own) });
}

// Powers come in the order of `auditor powers`.
function showPowers(heading, some, isGain) {
  const owners = groupBy(some, ({ holder, folder }) => holder + folder);
  const first = Math.max(8, owners.filter(isUnasked).length);
  heading.parentElement.append(...inParts(make("div", {}), owners, first, (own) => owner(own, { isOpen: isGain, isWhole: isGain })));
  heading.parentElement.hidden = false;
}

if (findings.length || skills.size) showFindings();
showMap(findings.filter(({ section }) => section !== "Dismissed"));
if (data.gained.length) showPowers(byId("gained"), data.gained.map((row) => withNames(row, POWER)), true);
if (powers) showPowers(byId("powers"), powers, false);
for (const heading of document.querySelectorAll("h2[id]:not(#findings-heading, #human-adjudication)")) {
  if (!heading.closest("[hidden]")) byId("contents").append(make("a", { href: `#${heading.id}` }, heading.textContent));
}
