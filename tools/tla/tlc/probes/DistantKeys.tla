---- MODULE DistantKeys ----
\* Reached by: :> |->
EXTENDS Probe
DistantKeysIsRight ==
    LET low == (0 - 2147483647 - 1) :> a
        mid == 0 :> a
    IN  {low, mid, <<a>>} = {<<a>>, mid, low} /\ {mid, <<a>>, low} = {low, <<a>>, mid} /\ {<<a>>, low} = {low, 1 :> a}
====
