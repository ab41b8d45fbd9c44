---- MODULE Functions ----
\* Stands in for the community module Functions where a proof library extends it.
EXTENDS Integers, Folds

Range(fn) == {fn[key] : key \in DOMAIN fn}

Restrict(fn, keys) == [key \in keys |-> fn[key]]
RestrictDomain(fn, Keep(_)) == [key \in {k \in DOMAIN fn : Keep(k)} |-> fn[key]]
RestrictValues(fn, Keep(_)) == [key \in {k \in DOMAIN fn : Keep(fn[k])} |-> fn[key]]
IsRestriction(part, whole) == \A key \in DOMAIN part : key \in DOMAIN whole /\ part[key] = whole[key]

Pointwise(left, right, Combine(_, _)) == [key \in DOMAIN left |-> Combine(left[key], right[key])]

\* A value that fn never takes is sent to an arbitrary key.
Inverse(fn, keys, values) ==
    [value \in values |-> CHOOSE key \in keys : IF value \in Range(fn) THEN fn[key] = value ELSE TRUE]
AntiFunction(fn) == [value \in Range(fn) |-> CHOOSE key \in DOMAIN fn : fn[key] = value]

IsInjective(fn) == \A key \in DOMAIN fn : \A other \in DOMAIN fn \ {key} : fn[other] # fn[key]
Injection(from, to) == {fn \in [from -> to] : IsInjective(fn)}
Surjection(from, to) == {fn \in [from -> to] : to \subseteq Range(fn)}
Bijection(from, to) == {fn \in Injection(from, to) : to \subseteq Range(fn)}
ExistsInjection(from, to) == \E fn \in [from -> to] : IsInjective(fn)
ExistsSurjection(from, to) == \E fn \in [from -> to] : to \subseteq Range(fn)
ExistsBijection(from, to) == \E fn \in [from -> to] : IsInjective(fn) /\ to \subseteq Range(fn)

FoldFunctionOnSet(combine(_, _), start, fn, keys) ==
    LET At(key) == fn[key]
        AnyOf(left) == CHOOSE key \in left : TRUE
    IN MapThenFoldSet(combine, start, At, AnyOf, keys)
FoldFunction(combine(_, _), start, fn) == FoldFunctionOnSet(combine, start, fn, DOMAIN fn)
SumFunctionOnSet(fn, keys) == FoldFunctionOnSet(LAMBDA term, total : term + total, 0, fn, keys)
SumFunction(fn) == SumFunctionOnSet(fn, DOMAIN fn)
====
