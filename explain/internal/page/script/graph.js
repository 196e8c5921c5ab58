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
    makeFocusable(node);
    if (node.advised) add(add(node.element, "circle", { cx: node.at[2], r: 6 }), "title", {}, "There is advice for this operator");
  }
}

function makeFocusable(node) {
  Object.assign(node.element, { tabIndex: 0, role: "button", ariaLabel: node.lines.join(", ") });
}

// Listeners on the whole drawing are cheaper than one on each node.
graph.parentElement.addEventListener("focusin", ({ target }) => {
  const node = plan.nodes[target.dataset.node];
  if (node && target.matches(":focus-visible") && (!inView(node.at) || camera.scale < readable)) centre(node);
});
graph.addEventListener("keydown", (event) => {
  const node = plan.nodes[event.target.dataset.node];
  if (!node || (event.key !== "Enter" && event.key !== " ")) return;
  event.preventDefault();
  openDetails(node);
});

// drawNames labels the nodes in view when their own text is too small to read. A name keeps its size at any zoom,
// and is left out where it would cover another. Files come first, and the operators that the optimizer added last.
function drawNames() {
  const [cell, mostNames, longest] = [12, 400, 28];
  const names = byId("names");
  names.replaceChildren();
  if (camera.scale >= readable) return;
  const rank = ({ style }) => (style === "file" ? 0 : style === "added" ? 2 : 1);
  plan.byRank ??= plan.nodes.toSorted((a, b) => rank(a) - rank(b));
  const taken = new Set();
  const screen = graph.getBoundingClientRect();
  for (const node of plan.byRank) {
    const [left, top, width, height] = node.at;
    const x = (left + width / 2) * camera.scale + camera.x;
    const y = (top + height / 2) * camera.scale + camera.y;
    const place = (dx, dy) => Math.floor((y + dy) / cell) * 4096 + Math.floor((x + dx) / cell);
    if (x < 0 || y < 0 || x > screen.width || y > screen.height || taken.has(place(0, 0))) continue;
    const text = node.id.length > longest ? node.id.slice(0, longest / 2) + "…" + node.id.slice(-longest / 2) : node.id;
    const cells = [];
    for (let dx = -3 * text.length; dx < 3 * text.length + cell; dx += cell) cells.push(place(dx, -4), place(dx, 4));
    if (cells.some((c) => taken.has(c))) continue;
    for (const c of cells) taken.add(c);
    add(names, "text", { x, y: y + 3, "data-node": node.node }, text);
    if (names.childElementCount === mostNames) return;
  }
}
