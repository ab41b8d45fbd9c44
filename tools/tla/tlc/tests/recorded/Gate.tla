---- MODULE Gate ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Up(k) == x < 2 /\ x' = x + k
Back == x = 2 /\ x' = 1
Next == (\E k \in {1 + x - x} : Up(k)) \/ Back
Spec == Init /\ [][Next]_x /\ WF_x(Next)
Bounded == x < 3
Small == x < 2
Returns == []<>(x = 1)
Settles == <>[](x = 1)
Grows == [][x' > x]_x
Stops == Up(1)
Asserts == Next /\ Assert(x < 1, "too large")
Fails == x' = <<1>>[x + 1]
Quits == Next /\ TLCSet("exit", TRUE)
Impossible == x \in {}
Never == TLCGet("diameter") = 0
Shown == [double |-> 2 * x]
Stays == [](x = 2 => [](x = 2))
====
