---- MODULE Twice ----
EXTENDS Integers
\* @type: Int => Int;
Double(n) == n + n
====
