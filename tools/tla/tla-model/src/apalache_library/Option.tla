---- MODULE Option ----
\* Apalache's optional values, for SANY and TLC.
EXTENDS Apalache, Variants

Some(__value) == Variant("Some", __value)
None == Variant("None", UNIT)

IsSome(__option) == "Some" \in DOMAIN __option
IsNone(__option) == ~IsSome(__option)

OptionCase(__option, __Present(_), __Absent(_)) == IF IsSome(__option) THEN __Present(__option.Some) ELSE __Absent(UNIT)
OptionFlatMap(__Then(_), __option) == IF IsSome(__option) THEN __Then(__option.Some) ELSE None
OptionMap(__Then(_), __option) == IF IsSome(__option) THEN Some(__Then(__option.Some)) ELSE None
OptionFunApp(__function, __option) == IF IsSome(__option) THEN Some(__function[__option.Some]) ELSE None
OptionGetOrElse(__option, __otherwise) == VariantGetOrElse("Some", __option, __otherwise)
OptionToSeq(__option) == IF IsSome(__option) THEN <<__option.Some>> ELSE <<>>
OptionToSet(__option) == VariantFilter("Some", {__option})
OptionGuess(__set) == IF __set = {} THEN None ELSE Some(Guess(__set))

OptionPartialFun(__function, __gaps) ==
    [__key \in __gaps \cup DOMAIN __function |-> IF __key \notin __gaps THEN Some(__function[__key]) ELSE None]
====
