// The keys, and the first view.

const keys = {
  "/": () => search.focus(),
  "+": () => zoom(1.4),
  "=": () => zoom(1.4),
  "-": () => zoom(1 / 1.4),
  0: fit,
  Escape: closeDetails,
};
const arrows = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };
document.onkeydown = (event) => {
  // Elsewhere the arrows scroll what has the focus.
  const pans = arrows[event.key] && (event.target === document.body || graph.contains(event.target));
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey || !(pans || keys[event.key])) return;
  event.preventDefault();
  if (pans) pan(...arrows[event.key]);
  else keys[event.key]();
};
byId("zoom-in").onclick = keys["+"];
byId("zoom-out").onclick = keys["-"];
byId("fit").onclick = fit;

byId("name").textContent = plan.name;
drawGraph();
drawTimeline();
drawQuery();
byId("legend").open = innerWidth > 800 && innerHeight > 600;
choose(operatorInURL());
// The first view follows the window's size, until the reader takes over.
const firstView = new ResizeObserver(() => {
  if (chosen?.at) centre(chosen);
  else if (fitScale() >= readable) fit();
  else lookAt(plan.nodes[plan.focus].at, 0.7);
});
firstView.observe(graph.parentElement);
for (const type of ["pointerdown", "wheel", "keydown"]) addEventListener(type, () => firstView.disconnect(), { once: true });
