---- MODULE Squared ----
EXTENDS Integers
Double(n) == n * n
====
