// Each program here implements this, over every kind of value that an oracle takes and gives.
module Mixing {
  datatype Option<T> = None | Some(value: T)
  datatype Shape = Dot | Box(side: bool, name: string)

  method Mix(big: int, small: int, text: string, items: seq<int>, pair: (bool, char), shape: Shape)
    returns (same: int, positive: Option<int>, longer: string, echo: (seq<int>, char), turned: Shape)
  {
    same, longer, echo := big, text + "é", (items, pair.1);
    positive := if small > 0 then Some(small) else None;
    turned := if shape.Box? then Box(!shape.side, shape.name) else if pair.0 then Box(true, text) else Dot;
  }
}
