---- MODULE Ordinary ----
\* Each of these looks like a known fault, and reaches none.
EXTENDS Integers, FiniteSets, TLC
VARIABLES (* @type: Int; *) x, (* @type: Int -> Int; *) f, (* @type: Set(Int); *) s, (* @type: { a: Int, b: Int }; *) r
Ids == 1..3
Within(value, set) == value \in set
Init == x \in Nat /\ f \in [Ids -> Nat] /\ s \in SUBSET Ids /\ r \in [a : Nat, b : Nat]
Next == \E i \in Ids, n \in Nat \ {0} :
    /\ x' = (x + n) % 4 /\ f' = [f EXCEPT ![i] = @ + ((i - 1) \div 2)] /\ s' \in SUBSET Ids
    /\ r' = [r EXCEPT !.a = @ + 1, !.b = @ + 1] /\ PrintT(ToString(x))
Spec == Init /\ [][Next]_<<x, f, s, r>> /\ WF_x(Next)
Inv == Within(x, Nat) /\ f \in [Ids -> Nat] /\ s \in SUBSET Nat /\ s \subseteq Int /\ x \in 0..x /\ Cardinality(SUBSET Ids) = 8
Unused == x \in Nat \cup {-1} /\ ENABLED Next
====
