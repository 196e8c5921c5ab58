operators:
  links:
    op: source
    path: data/links.csv
    fields: {page: long, target: long}
  reversed:
    op: map
    input: links
    select: {page: target, target: page}
  edges:
    op: union
    inputs: [links, reversed]
  own_labels:
    op: aggregate
    input: edges
    keys: page
    aggregates: {component: min(page)}
  components:
    op: delta_iteration
    solution: {input: own_labels, as: labels, keys: page}
    workset: {input: own_labels, as: changed}
    max_iterations: 100
    delta: improved
    next: improved
    body:
      offers:
        op: join
        left: changed
        right: edges
        keys: page
        select: [target AS page, component]
      best_offers:
        op: aggregate
        input: offers
        keys: page
        aggregates: {component: min(component)}
      improved:
        op: join
        left: best_offers
        right: labels
        keys: page
        where: left.component < right.component
        select: [left.*]
  sorted:
    op: sort
    input: components
    sort_by: page
  result:
    op: sink
    input: sorted
    path: out/components.csv
