---- MODULE Evens ----
EXTENDS Integers
VARIABLE
    \* @type: Int;
    n
Init == n = 0
Next == n' = n + 2
====
