// Search.

let matches = [];
let current = 0;

function searchText(node) {
  // Every operator is written in the same file, and one that was removed has only its id.
  const rows = node.at ? node.sections[0].rows.filter((row) => row.label !== "written at") : [];
  return node.text ??= [node.id, ...rows.map((row) => row.text)].join("\n").toLowerCase();
}

function find() {
  const query = search.value.trim().toLowerCase();
  const closeness = ({ id }) => (id.toLowerCase() === query) + id.toLowerCase().includes(query);
  matches = query ? operators.filter((node) => searchText(node).includes(query)) : [];
  matches.sort((a, b) => closeness(b) - closeness(a));
  mark("match", matches.flatMap((node) => node.element ?? []));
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
search.onkeydown = (event) => {
  if (event.key === "Enter") showMatch(current + (event.shiftKey ? -1 : 1));
  if (event.key !== "Escape") return;
  event.preventDefault(); // it would clear the query
  (chosen?.element ?? graph).focus({ preventScroll: true });
};
