---- MODULE SequenceOpTheorems ----
\* Stands in for the proof library SequenceOpTheorems. Its theorems are only names for proofs to cite.
\* Its operators have their true meaning, because a model may evaluate them.
EXTENDS SequenceOps, Integers, WellFoundedInduction

\* Step(fn, word) reads fn only at the strict prefixes, or suffixes, of word.
StrictPrefixesDetermineDef(set, Step(_, _)) ==
    \A word \in Seq(set) : \A one, other :
        \/ \E part \in Seq(set) : IsStrictPrefix(part, word) /\ one[part] # other[part]
        \/ Step(one, word) = Step(other, word)
StrictSuffixesDetermineDef(set, Step(_, _)) ==
    \A word \in Seq(set) : \A one, other :
        \/ \E part \in Seq(set) : IsStrictSuffix(part, word) /\ one[part] # other[part]
        \/ Step(one, word) = Step(other, word)

TailInductiveDefConclusion(fn, set, first, Step(_, _)) ==
    fn = [word \in Seq(set) |-> IF word # <<>> THEN Step(fn[Tail(word)], word) ELSE first]
TailInductiveDefHypothesis(fn, set, first, Step(_, _)) ==
    fn = CHOOSE solution : TailInductiveDefConclusion(solution, set, first, Step)

FrontInductiveDefConclusion(fn, set, first, Step(_, _)) ==
    fn = [word \in Seq(set) |-> IF word # <<>> THEN Step(fn[Front(word)], word) ELSE first]
FrontInductiveDefHypothesis(fn, set, first, Step(_, _)) ==
    fn = CHOOSE solution : FrontInductiveDefConclusion(solution, set, first, Step)

THEOREM AppendIsSuffix == TRUE
THEOREM AppendIsSuffixCancel == TRUE
THEOREM ConcatIsPrefix == TRUE
THEOREM ConcatIsPrefixCancel == TRUE
THEOREM ConcatIsSuffix == TRUE
THEOREM ConcatIsSuffixCancel == TRUE
THEOREM ConsAppend == TRUE
THEOREM ConsEmpty == TRUE
THEOREM ConsHeadTail == TRUE
THEOREM ConsInjective == TRUE
THEOREM ConsIsPrefix == TRUE
THEOREM ConsIsPrefixCancel == TRUE
THEOREM ConsProperties == TRUE
THEOREM EmptyIsPrefix == TRUE
THEOREM EmptyIsSuffix == TRUE
THEOREM FrontInductiveDef == TRUE
THEOREM FrontInductiveDefType == TRUE
THEOREM FrontIsPrefix == TRUE
THEOREM FrontLastAppend == TRUE
THEOREM FrontLastOfSubSeq == TRUE
THEOREM FrontOfEmpty == TRUE
THEOREM FrontProperties == TRUE
THEOREM InsertAtProperties == TRUE
THEOREM IsPrefixConcat == TRUE
THEOREM IsPrefixElts == TRUE
THEOREM IsPrefixPartialOrder == TRUE
THEOREM IsPrefixProperties == TRUE
THEOREM IsStrictPrefixAppend == TRUE
THEOREM IsStrictPrefixProperties == TRUE
THEOREM IsStrictPrefixStrictPartialOrder == TRUE
THEOREM IsStrictPrefixWellFounded == TRUE
THEOREM IsStrictSuffixCons == TRUE
THEOREM IsStrictSuffixProperties == TRUE
THEOREM IsStrictSuffixStrictPartialOrder == TRUE
THEOREM IsStrictSuffixWellFounded == TRUE
THEOREM IsSuffixConcat == TRUE
THEOREM IsSuffixElts == TRUE
THEOREM IsSuffixPartialOrder == TRUE
THEOREM IsSuffixProperties == TRUE
THEOREM LastEqualsHeadReverse == TRUE
THEOREM LastProperties == TRUE
THEOREM PrefixRecursiveSequenceFunctionDef == TRUE
THEOREM PrefixRecursiveSequenceFunctionType == TRUE
THEOREM PrefixRecursiveSequenceFunctionUnique == TRUE
THEOREM RangeReverse == TRUE
THEOREM RemoveAtProperties == TRUE
THEOREM ReverseAppend == TRUE
THEOREM ReverseConcat == TRUE
THEOREM ReverseCons == TRUE
THEOREM ReverseEmpty == TRUE
THEOREM ReverseEmptyIffEmpty == TRUE
THEOREM ReverseEqual == TRUE
THEOREM ReverseFrontEqualsTailReverse == TRUE
THEOREM ReversePalindrome == TRUE
THEOREM ReverseProperties == TRUE
THEOREM ReverseSingleton == TRUE
THEOREM ReverseSubSeq == TRUE
THEOREM SeqStrictPrefixInduction == TRUE
THEOREM SeqStrictSuffixInduction == TRUE
THEOREM SequencesInductionCons == TRUE
THEOREM SequencesInductionFront == TRUE
THEOREM StrictPrefixesDetermineDef_WFDefOn == TRUE
THEOREM StrictSuffixesDetermineDef_WFDefOn == TRUE
THEOREM SuffixRecursiveSequenceFunctionDef == TRUE
THEOREM SuffixRecursiveSequenceFunctionType == TRUE
THEOREM SuffixRecursiveSequenceFunctionUnique == TRUE
THEOREM TailInductiveDef == TRUE
THEOREM TailInductiveDefType == TRUE
THEOREM TailIsSuffix == TRUE
====
