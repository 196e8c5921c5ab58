operators:
  links:
    op: source
    path: data/links.csv
    fields: {page: long, target: long}
  degrees:
    op: aggregate
    input: links
    keys: page
    aggregates: {degree: count(*)}
  page_count:
    op: aggregate
    input: degrees
    aggregates: {pages: count(*)}
  pages:
    op: cross
    left: degrees
    right: page_count
    select: [page, 1 / pages AS even_share]
  weighted_links:
    op: join
    left: links
    right: degrees
    keys: page
    select: [page, target, 1 / degree AS weight]
  even_ranks:
    op: map
    input: pages
    select: [page, even_share AS rank]
  ranks:
    op: bulk_iteration
    input: even_ranks
    as: last_ranks
    max_iterations: 30
    next: next_ranks
    body:
      votes:
        op: join
        left: last_ranks
        right: weighted_links
        keys: page
        select: [target AS page, rank * weight AS vote]
      received:
        op: aggregate
        input: votes
        keys: page
        aggregates: {votes: sum(vote)}
      next_ranks:
        op: join
        type: left
        left: pages
        right: received
        keys: page
        select:
          page: page
          rank: 0.15 * even_share + 0.85 * coalesce(votes, 0)
  ranked:
    op: sort
    input: ranks
    sort_by: [rank desc, page]
  result:
    op: sink
    input: ranked
    path: out/pagerank.csv
