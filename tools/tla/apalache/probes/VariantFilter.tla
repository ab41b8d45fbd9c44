---- MODULE VariantFilter ----
EXTENDS Integers, Variants
VARIABLE (* @type: Int; *) x
\* @type: Set(Ask(Int) | Tell(Int));
Sent == {Variant("Ask", 4), Variant("Tell", 0)}
Init == x = 1
Next == x' \in VariantFilter("Tell", Sent) \/ UNCHANGED x
Inv == x = 1
====
