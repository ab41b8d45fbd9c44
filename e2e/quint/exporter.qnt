// A module sees what it exports.
module exporter {
  import counter(Limit = 1) as C from "./lib/counter"
  export C.*

  action init = reset
  action step = any { up, reset }
}
