# Names that would be markup, code or terminal commands if they were not kept as text.
name: "</title></script><script>window.hacked=1</script> \e[2J {{plan}}"
operators:
  "<img src=x onerror=window['hacked']=1>":
    op: source
    path: "data/\"a\\\"; &amp; \\N \e]0;title\a\n.csv"
    fields: {"<b>key</b>": long, "line\nbreak": string, "\u202eevil": long}
    stats: {rows: 1M}
  "\"];n1->n1[label=\"x\\":
    op: map
    input: "<img src=x onerror=window['hacked']=1>"
    select:
      "<b>key</b>": '"<b>key</b>"'
      "line\nbreak": "\"line\nbreak\""
      "\u202eevil": "\"\u202eevil\""
      "<!--": "'</script><svg onload=window.hacked=1>\e[31m'"
  "日本語の名前\e[31m\r":
    op: group_reduce
    input: "\"];n1->n1[label=\"x\\"
    keys: ["<b>key</b>"]
    fn: "`${window.hacked=1}`"
    stats: {rows: 100}
  __proto__: {op: sink, input: "日本語の名前\e[31m\r", path: "out/<a href=//example.invalid>.csv"}
