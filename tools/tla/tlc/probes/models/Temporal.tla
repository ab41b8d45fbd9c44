---- MODULE Temporal ----
\* Faults that show only in a whole check. Every property here is true, unless its name ends in IsFalse.
EXTENDS Naturals
VARIABLE x
Next == x' = IF x < 3 THEN x + 1 ELSE x
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
ConstantSide == FALSE ~> x = 9
ConstantGoal == <>TRUE
NegatedLeadsTo == ~([](x < 9) ~> x = 9)
Settles == <>[](x = 3)
SettlesFromTheStart == x = 0 => <>[](x = 3)
\* Its negation has 2^32 cases.
ManyCasesIsFalse == \E n \in 1..32 : [](x < 3) /\ <>(x = n + 9)
Narrowed == Spec /\ [](x < 2)
Small == x < 2
====
