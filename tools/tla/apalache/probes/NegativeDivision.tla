---- MODULE NegativeDivision ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == UNCHANGED x
Before(i) == (i - 1) % 3
Inv == Before(0) = 2 /\ (-7) \div 2 = -4 /\ (-6) \div 2 = -3 /\ 7 \div (-2) = -4 /\ (-7) \div (-2) = 3
    /\ Before(x - 1) = 2 /\ \A n \in {-1} : n % 2 = 1
====
