---- MODULE Dial ----
EXTENDS Naturals
VARIABLE position
Init == position = 0
Up == position' = (position + 1) % 5
Reset == position' = 0
Next == Up \/ Reset
====
