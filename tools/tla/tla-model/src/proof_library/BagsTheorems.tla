---- MODULE BagsTheorems ----
\* Stands in for the proof library BagsTheorems. Its theorems are only names for proofs to cite.
\* Its operators have their true meaning, because a model may evaluate them.
\* The prover has a Bags of its own, which extends the last three modules below. CopiesIn is in TLC's Bags.
EXTENDS Bags, TLAPS, FiniteSetTheorems, SequenceTheorems

Scaling(factor, bag) == IF factor <= 0 THEN EmptyBag ELSE [item \in BagToSet(bag) |-> bag[item] * factor]
SeqToBag(items) ==
    LET Places(item) == {at \in DOMAIN items : items[at] = item}
    IN [item \in {items[at] : at \in DOMAIN items} |-> Cardinality(Places(item))]

THEOREM Bags_CopiesInBagsInMonotone == TRUE
THEOREM Bags_CopiesInScaling == TRUE
THEOREM Bags_CopiesInSetToBag == TRUE
THEOREM Bags_Difference == TRUE
THEOREM Bags_DifferenceSqsubset == TRUE
THEOREM Bags_EmptyBag == TRUE
THEOREM Bags_EmptyBagOperations == TRUE
THEOREM Bags_Inverse == TRUE
THEOREM Bags_Inverse1 == TRUE
THEOREM Bags_IsABagSeqToBag == TRUE
THEOREM Bags_Scaling == TRUE
THEOREM Bags_ScalingMonotonic == TRUE
THEOREM Bags_SetToBagEquality == TRUE
THEOREM Bags_SetToBagIsABag == TRUE
THEOREM Bags_SqsubseteqPO_AntiSymmetry == TRUE
THEOREM Bags_SqsubseteqPO_Transitivity == TRUE
THEOREM Bags_SqsubsetPO_Reflexivity == TRUE
THEOREM Bags_Union == TRUE
THEOREM Bags_UnionAssociative == TRUE
THEOREM Bags_UnionCommutative == TRUE
THEOREM Bags_UnionSqSubset == TRUE
====
