// Draws the plan that the page holds as JSON. Users' text only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const plan = JSON.parse(byId("plan").textContent);
const graph = byId("graph");
const view = byId("view");
const panel = byId("panel");
const search = byId("search");

// add appends an element, which is SVG or HTML as its parent is.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.textContent = text;
  return parent.appendChild(element);
}

// mark gives a class to some elements, and takes it from those that had it.
function mark(name, elements) {
  for (const element of document.querySelectorAll("." + name)) element.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}

// The graph.

function drawBox(kind, box, radius) {
  const [x, y, width, height] = box.at;
  const element = add(view, "g", { class: `${kind} ${box.style ?? ""}`, transform: `translate(${x} ${y})` });
  add(element, "rect", { width, height, rx: radius });
  return element;
}

function drawText(element, box) {
  const [, , width, height] = box.at;
  const step = 14;
  const first = (height - step * box.lines.length) / 2 + 11;
  box.lines.forEach((line, i) => add(element, "text", { x: width / 2, y: first + i * step }, line));
  element.dataset.node = box.node;
}

// curve runs through a path's points, and eases each slanting stretch in and out of the vertical.
function curve(points) {
  let d = `M${points[0]} ${points[1]}`;
  for (let i = 2; i < points.length; i += 2) {
    const [x0, y0, x, y] = points.slice(i - 2, i + 2);
    const middle = (y0 + y) / 2;
    d += x === x0 || y === y0 ? `L${x} ${y}` : `C${x0} ${middle} ${x} ${middle} ${x} ${y}`;
  }
  return d;
}

function drawGraph() {
  for (const group of plan.groups) drawBox("group", group, 8);
  for (const edge of plan.edges) {
    if (edge.style.includes("arrow")) edge.path[edge.path.length - 1] -= 7; // room for its head
    edge.element = add(view, "path", { class: "edge " + edge.style, d: curve(edge.path), "stroke-width": edge.width });
  }
  for (const { at: [x, y], style, lines } of plan.groups) {
    add(view, "text", { class: "title " + style, x: x + 10, y: y + 16 }, lines[0]);
  }
  for (const label of plan.labels) drawText(drawBox("label", label, 12), label);
  for (const node of plan.nodes) {
    node.element = drawBox("node", node, 5);
    drawText(node.element, node);
    if (node.advised) add(add(node.element, "circle", { cx: node.at[2], r: 6 }), "title", {}, "There is advice for this operator");
  }
}

// Pan and zoom. A point p of the drawing shows at p * scale + (x, y).

const camera = { x: 0, y: 0, scale: 1 };
const readable = 0.5;

function moveCamera(change) {
  Object.assign(camera, change);
  view.setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.scale})`);
  graph.classList.toggle("far", camera.scale < 0.25);
}

function lookAt([x, y, width, height], scale) {
  moveCamera({
    scale,
    x: graph.clientWidth / 2 - (x + width / 2) * scale,
    y: graph.clientHeight / 2 - (y + height / 2) * scale,
  });
}

const fitScale = () => Math.min(graph.clientWidth / plan.width, graph.clientHeight / plan.height, 1.2);
const fit = () => lookAt([0, 0, plan.width, plan.height], fitScale());

function zoom(factor, x = graph.clientWidth / 2, y = graph.clientHeight / 2) {
  const scale = Math.max(fitScale() / 2, Math.min(camera.scale * factor, 4));
  const ratio = scale / camera.scale;
  moveCamera({ scale, x: x - (x - camera.x) * ratio, y: y - (y - camera.y) * ratio });
}

graph.addEventListener("wheel", (event) => {
  event.preventDefault();
  const { left, top } = graph.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event.clientX - left, event.clientY - top);
}, { passive: false });

// A press that hardly moves is a click.
graph.addEventListener("pointerdown", (press) => {
  if (press.button !== 0) return;
  const { x, y } = camera;
  const target = press.target.closest("[data-node]");
  let dragged = false;
  graph.setPointerCapture(press.pointerId);
  graph.onpointermove = (event) => {
    const dx = event.clientX - press.clientX;
    const dy = event.clientY - press.clientY;
    dragged ||= Math.hypot(dx, dy) > 4;
    if (dragged) moveCamera({ x: x + dx, y: y + dy });
  };
  graph.onpointerup = graph.onpointercancel = () => {
    graph.onpointermove = graph.onpointerup = graph.onpointercancel = null;
    if (!dragged) choose(plan.nodes[target?.dataset.node]);
  };
});

// The side panel.

function drawSections(sections) {
  for (const section of sections) {
    add(panel, "h3", {}, section.title);
    const list = add(panel, "dl");
    for (const row of section.rows) {
      if (row.label) add(list, "dt", {}, row.label);
      const text = add(list, "dd", row.label ? {} : { class: "wide" });
      row.text.split(/`([^`]+)`/).forEach((part, i) => add(text, i % 2 ? "code" : "span", {}, part));
      if (row.node !== undefined) linkTo(text, plan.nodes[row.node]);
    }
  }
}

function linkTo(element, node) {
  element.role = "link";
  element.tabIndex = 0;
  element.onclick = () => visit(node);
  element.onkeydown = (event) => { if (event.key === "Enter") visit(node); };
}

// choose shows a node's details, or without one the summary.
function choose(node) {
  panel.replaceChildren();
  panel.scrollTop = 0;
  if (!node) {
    mark("chosen", []);
    drawSections(plan.summary);
    return;
  }
  const edges = plan.edges.filter((edge) => edge.from === node.node || edge.to === node.node);
  const lanes = plan.timeline.lanes.filter((lane) => lane.stage === node.stage);
  mark("chosen", [node, ...edges, ...lanes].map((part) => part.element));
  lanes[0]?.element.scrollIntoView({ block: "nearest" });
  add(panel, "button", {}, "‹ Summary").onclick = () => choose();
  add(panel, "h2", {}, node.id);
  drawSections(node.sections);
}

function visit(node) {
  choose(node);
  lookAt(node.at, Math.max(camera.scale, 0.9));
}

// Search.

let matches = [];
let current = 0;

function searchText(node) {
  return node.text ??= [node.id, ...node.sections[0].rows.map((row) => row.text)].join("\n").toLowerCase();
}

function find() {
  const query = search.value.trim().toLowerCase();
  const closeness = ({ id }) => (id.toLowerCase() === query) + id.toLowerCase().includes(query);
  matches = query ? plan.nodes.filter((node) => searchText(node).includes(query)) : [];
  matches.sort((a, b) => closeness(b) - closeness(a));
  mark("match", matches.map((node) => node.element));
  byId("found").value = query ? "no match" : "";
  showMatch(0);
}

function showMatch(index) {
  if (matches.length === 0) return;
  current = (index + matches.length) % matches.length;
  byId("found").value = `${current + 1} of ${matches.length}`;
  visit(matches[current]);
}

search.oninput = find;
search.onkeydown = (event) => { if (event.key === "Enter") showMatch(current + (event.shiftKey ? -1 : 1)); };

// The timeline.

function drawTimeline() {
  const [summary, list] = byId("timeline").children;
  summary.textContent = plan.timeline.title;
  for (const lane of plan.timeline.lanes) {
    lane.element = add(list, "div", { class: "lane" });
    add(lane.element, "span", {}, lane.title);
    const track = add(lane.element, "div");
    const bar = (kind, from, to) => add(track, "i", { class: kind, style: `left: ${100 * from}%; width: ${100 * (to - from)}%` });
    bar("idle", lane.start, lane.busy);
    bar("busy", lane.busy, lane.end);
    add(lane.element, "span", {}, lane.time);
    lane.element.onclick = () => visit(plan.nodes[lane.node]);
  }
}

const keys = {
  "/": () => search.focus(),
  "+": () => zoom(1.4),
  "=": () => zoom(1.4),
  "-": () => zoom(1 / 1.4),
  0: fit,
  Escape: () => choose(),
};
document.onkeydown = (event) => {
  if (event.target === search || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
};
byId("zoom-in").onclick = keys["+"];
byId("zoom-out").onclick = keys["-"];
byId("fit").onclick = fit;

byId("name").textContent = plan.name;
drawGraph();
drawTimeline();
choose();
// The first view follows the window's size, until the reader takes over.
const firstView = new ResizeObserver(() => {
  if (fitScale() >= readable) fit();
  else lookAt(plan.nodes[plan.focus].at, 0.7);
});
firstView.observe(graph.parentElement);
for (const type of ["pointerdown", "wheel", "keydown"]) addEventListener(type, () => firstView.disconnect(), { once: true });
