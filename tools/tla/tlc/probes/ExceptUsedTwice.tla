---- MODULE ExceptUsedTwice ----
\* Reached by: EXCEPT
EXTENDS Probe
ExceptUsedTwiceIsRight ==
    \E once \in {[[s \in SUBSET {1} |-> <<a, a>>] EXCEPT ![{}][1] = 7]} :
        LET twice == [once EXCEPT ![{1}][2] = 8]
        IN  /\ twice[{1}] = <<a, 8>>
            /\ once = ({} :> <<7, a>> @@ {1} :> <<a, a>>)
            /\ twice = ({} :> <<7, a>> @@ {1} :> <<a, 8>>)
====
