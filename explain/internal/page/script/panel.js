// The side panel.

function drawSections(sections) {
  for (const section of sections) {
    add(panel, "h3", {}, section.title);
    const list = add(panel, "dl", section.rows.some((row) => row.label.length > 16) ? { class: "stacked" } : {});
    for (const row of section.rows) {
      if (row.label) add(list, "dt", {}, row.label);
      const text = add(list, "dd", row.label ? {} : { class: "wide" });
      row.text.split(/`([^`]+)`/).forEach((part, i) => add(text, i % 2 ? "code" : "span", {}, part));
      if (row.flags) add(add(list, "dd", { class: "wide" }), "code", {}, `${plan.command} ${row.flags}`);
      if (row.node !== undefined) linkTo(text, plan.nodes[row.node]);
    }
  }
}

// chosen is the operator that the panel shows: a node, one that a rewrite removed, or none for the summary.
let chosen;

function choose(operator) {
  chosen = operator;
  history.replaceState(null, "", operator ? "#" + encodeURIComponent(operator.id) : location.href.split("#")[0]);
  panel.replaceChildren();
  panel.scrollTop = 0;
  mark("chosen", operator?.at ? showParts(operator) : []);
  markInQuery(operator?.span);
  if (!operator) {
    drawSections(plan.summary);
    return;
  }
  add(panel, "button", {}, "‹ Summary").onclick = () => openDetails();
  add(panel, "h2", {}, operator.id);
  drawSections(operator.sections);
}

// showParts scrolls to a node's lane, and returns all elements that stand for the node.
function showParts(node) {
  const edges = plan.edges.filter((edge) => edge.from === node.node || edge.to === node.node);
  const lanes = plan.timeline.lanes.filter((lane) => lane.stage === node.stage);
  if (lanes.length > 0) scrollWithin(lanes[0].element.parentElement, lanes[0].element);
  return [node, ...edges, ...lanes].map((part) => part.element);
}

function visit(operator) {
  choose(operator);
  if (operator?.at) centre(operator);
}

// openDetails moves the focus to the panel too, since the element that had it may be gone.
function openDetails(operator) {
  visit(operator);
  panel.focus({ preventScroll: true });
}

// closeDetails returns to the summary, and gives the focus back to the graph.
function closeDetails() {
  const element = chosen?.element ?? graph;
  choose();
  element.focus({ preventScroll: true });
}

const operators = [...plan.nodes, ...plan.removed ?? []];
const operatorInURL = () => operators.find(({ id }) => "#" + encodeURIComponent(id) === location.hash);
addEventListener("hashchange", () => visit(operatorInURL()));
