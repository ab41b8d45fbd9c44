// A function over every kind of value that an oracle takes and gives.
module Types {
  export provides Width reveals Option, Tree, Colour, Digit, Sorted
  datatype Option<T> = None | Some(value: T)
  datatype Tree = Leaf | Node(left: Tree, weight: Digit, right: Tree)
  datatype Colour = Red | Green
  type Digit = x: int | 0 <= x < 10 && x != 7
  ghost predicate Sorted(s: seq<int>) { forall i, j | 0 <= i < j < |s| :: s[i] <= s[j] }
  function Width(text: string): nat { |text| }
}

module Shapes {
  import opened Types

  method Mix(sorted: seq<int>, tree: Tree, text: string, pair: (bool, Colour), scale: Option<int>)
    returns (last: Option<int>, ghost unused: int, echo: (Tree, string, Colour), width: nat)
    requires Sorted(sorted)
  {
    print "noise\n";
    last := if sorted == [] then None else Some(sorted[|sorted| - 1] * (if scale.Some? then scale.value else 1));
    unused, echo, width := 0, (tree, text + "é", if pair.0 then pair.1 else Red), Width(text);
  }
}
