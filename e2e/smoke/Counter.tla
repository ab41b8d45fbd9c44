---- MODULE Counter ----
EXTENDS Naturals
CONSTANT Limit
VARIABLE count

Init == count = 0
Next == count' = IF count < Limit THEN count + 1 ELSE 0
Spec == Init /\ [][Next]_count

Small == count < 4
====
