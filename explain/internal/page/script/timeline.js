// The timeline.

function drawTimeline() {
  const [summary, list, note] = byId("timeline").children;
  summary.textContent = plan.timeline.title;
  for (const lane of plan.timeline.lanes) {
    lane.element = add(list, "div", { class: "lane" });
    add(lane.element, "span", {}, lane.title);
    const track = add(lane.element, "div");
    const bar = (kind, from, to) => add(track, "i", { class: kind, style: `left: ${100 * from}%; width: ${100 * (to - from)}%` });
    bar("idle", lane.start, lane.busy);
    bar("busy", lane.busy, lane.end);
    add(lane.element, "span", {}, lane.time);
    linkTo(lane.element, plan.nodes[lane.node], visit);
  }
  list.onscroll = () => {
    const height = list.scrollHeight / plan.timeline.lanes.length;
    const above = Math.round(list.scrollTop / height);
    const below = Math.round((list.scrollHeight - list.scrollTop - list.clientHeight) / height);
    note.textContent = [above > 0 && `↑ ${above} more above`, below > 0 && `↓ ${below} more below`].filter(Boolean).join(", ");
  };
  new ResizeObserver(list.onscroll).observe(list);
}
