// Pan and zoom. A point p of the drawing shows at p * scale + (x, y).

const camera = { x: 0, y: 0, scale: 1 };
const readable = 0.6;

function moveCamera(change) {
  Object.assign(camera, change);
  view.setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.scale})`);
  graph.classList.toggle("far", camera.scale < readable);
  drawNames();
}

function lookAt([x, y, width, height], scale) {
  moveCamera({
    scale,
    x: graph.clientWidth / 2 - (x + width / 2) * scale,
    y: graph.clientHeight / 2 - (y + height / 2) * scale,
  });
}

const centre = (node) => lookAt(node.at, Math.max(camera.scale, 0.9));
const pan = (dx, dy) => moveCamera({ x: camera.x + dx, y: camera.y + dy });

function inView([x, y, width, height]) {
  const [left, top] = [x * camera.scale + camera.x, y * camera.scale + camera.y];
  return left >= 0 && top >= 0 && left + width * camera.scale <= graph.clientWidth && top + height * camera.scale <= graph.clientHeight;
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

// One pointer pans and two pinch. A press that hardly moves is a click.
const pointers = new Map();
let press = null;

// grip is the middle of the pointers in the graph, and how far they are apart.
function grip() {
  const [a, b = a] = pointers.values();
  const { left, top } = graph.getBoundingClientRect();
  return { x: (a.x + b.x) / 2 - left, y: (a.y + b.y) / 2 - top, spread: Math.hypot(a.x - b.x, a.y - b.y) };
}

graph.onpointerdown = (event) => {
  if (event.button !== 0) return;
  graph.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  press = pointers.size === 1 ? { x: event.x, y: event.y, node: event.target.closest("[data-node]")?.dataset.node } : null;
};

graph.onpointermove = (event) => {
  const slack = event.pointerType === "touch" ? 10 : 4;
  if (!pointers.has(event.pointerId) || (press && Math.hypot(event.x - press.x, event.y - press.y) <= slack)) return;
  press = null;
  const before = grip();
  pointers.set(event.pointerId, event);
  const after = grip();
  pan(after.x - before.x, after.y - before.y);
  if (before.spread > 0) zoom(after.spread / before.spread, after.x, after.y);
};

graph.onpointerup = graph.onpointercancel = (event) => {
  if (press && event.type === "pointerup") choose(plan.nodes[press.node]);
  pointers.delete(event.pointerId);
  press = null;
};
