// The SQL beside the plan.

const query = byId("query");
const queryLines = query.lastElementChild.children;

function drawQuery() {
  if (!plan.script) return;
  query.hidden = false;
  for (const line of plan.script) add(query.lastElementChild, "li", {}, line);
  // A line leads to the operators that it gave rise to, one after another.
  for (const [line, nodes] of Map.groupBy(plan.nodes.filter((node) => node.span), (node) => node.span[0])) {
    if (queryLines[line - 1]) linkTo(queryLines[line - 1], null, () => visit(nodes[(nodes.indexOf(chosen) + 1) % nodes.length]));
  }
}

// markInQuery marks a span, whose columns count characters from 1, or nothing.
function markInQuery([line, column, length] = []) {
  const marked = query.querySelector("mark")?.parentElement;
  marked?.replaceChildren(marked.textContent);
  const element = queryLines[line - 1];
  if (!element) return;
  const characters = [...element.textContent];
  element.replaceChildren(characters.splice(0, column - 1).join(""));
  add(element, "mark", {}, characters.splice(0, length).join(""));
  element.append(characters.join(""));
  element.classList.add("chosen");
  scrollWithin(query, element);
}
