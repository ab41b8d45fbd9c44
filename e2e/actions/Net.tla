---- MODULE Net ----
VARIABLE
    \* @type: Int;
    wire
Send(n) == wire = 0 /\ wire' = n
Next == \E n \in {13} : Send(n)
====
