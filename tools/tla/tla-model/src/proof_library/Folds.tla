---- MODULE Folds ----
\* Stands in for the community module Folds where a proof library extends it.

\* combine(image(x1), combine(image(x2), ... start)), where pick takes each x from what is left of the set.
MapThenFoldSet(combine(_, _), start, image(_), pick(_), set) ==
    LET folded[left \in SUBSET set] ==
            IF left # {} THEN combine(image(pick(left)), folded[left \ {pick(left)}]) ELSE start
    IN folded[set]
====
