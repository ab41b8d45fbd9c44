// `Wrong` can make a list that is empty.

newtype Filled = items: seq<int> | |items| > 0 witness [1]

function Wrong(length: nat): Filled { seq(length, _ => 1) }
