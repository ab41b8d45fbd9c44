//! Quint's built-in operators on values, in TLA+.
//!
//! What Quint leaves undefined is an error for TLC, as it is for Quint's evaluator. Apalache cannot report such an
//! error, and needs a typed definition wherever TLA+ has one notation for lists, tuples, records and maps.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checker {
    Tlc,
    Apalache,
}

pub enum Builtin {
    /// `$0`, `$1` and so on are its arguments.
    Tight(&'static str),
    /// The same, but it needs parentheses to be an operand.
    Loose(&'static str),
    /// A definition of its own: its parameters, its type and its body.
    Defined(&'static str, &'static str, &'static str),
}

pub fn builtin(name: &str, checker: Checker) -> Option<Builtin> {
    use Builtin::{Defined, Loose, Tight};
    let is_tlc = checker == Checker::Tlc;
    Some(match name {
        "Bool" => Tight("BOOLEAN"),
        "Int" => Tight("Int"),
        "Nat" => Tight("Nat"),
        "q::debug" => Tight("$1"),
        "eq" => Loose("$0 = $1"),
        "neq" => Loose("$0 # $1"),
        "not" => Loose("~$0"),
        "iff" => Loose("$0 <=> $1"),
        "assert" => Tight("Assert($0, \"assert\")"),

        "iadd" => Loose("$0 + $1"),
        "isub" => Loose("$0 - $1"),
        "imul" => Loose("$0 * $1"),
        "ipow" => Loose("$0 ^ $1"),
        "iuminus" => Loose("-$0"),
        "ilt" => Loose("$0 < $1"),
        "ilte" => Loose("$0 <= $1"),
        "igt" => Loose("$0 > $1"),
        "igte" => Loose("$0 >= $1"),
        // Quint rounds towards zero, and TLA+ downwards.
        "idiv" => Defined(
            "a, b",
            "(Int, Int) => Int",
            r"IF a >= 0 THEN (IF b >= 0 THEN a \div b ELSE -(a \div (-b))) ELSE (IF b >= 0 THEN -((-a) \div b) ELSE (-a) \div (-b))",
        ),
        "imod" => Defined(
            "a, b",
            "(Int, Int) => Int",
            "IF a >= 0 THEN (IF b >= 0 THEN a % b ELSE a % (-b)) ELSE (IF b >= 0 THEN -((-a) % b) ELSE -((-a) % (-b)))",
        ),

        "to" => Loose("$0 .. $1"),
        "in" => Loose(r"$0 \in $1"),
        "contains" => Loose(r"$1 \in $0"),
        "union" => Loose(r"$0 \cup $1"),
        "intersect" => Loose(r"$0 \cap $1"),
        "exclude" => Loose(r"$0 \ $1"),
        "subseteq" => Loose(r"$0 \subseteq $1"),
        "powerset" => Loose("SUBSET $0"),
        "flatten" => Loose("UNION $0"),
        "size" => Tight("Cardinality($0)"),
        "isFinite" => Tight("IsFiniteSet($0)"),
        "allLists" => Tight("Seq($0)"),
        "allListsUpTo" if is_tlc => Defined("s, n", "", r"{<<>>} \cup UNION {[1..i -> s] : i \in 1..n}"),
        "chooseSome" => Defined("s", "Set(a) => a", r"CHOOSE x \in s : TRUE"),
        "getOnlyElement" => Defined("s", "Set(a) => a", r"CHOOSE x \in s : Cardinality(s) = 1"),

        "get" if is_tlc => Tight("$0[$1]"),
        "get" => Defined("m, k", "(a -> b, a) => b", "m[k]"),
        "keys" | "fieldNames" if is_tlc => Loose("DOMAIN $0"),
        "keys" => Defined("m", "(a -> b) => Set(a)", "DOMAIN m"),
        "set" if is_tlc => Defined("m, k, v", "", r"IF k \in DOMAIN m THEN [m EXCEPT ![k] = v] ELSE k :> m[k]"),
        "set" => Defined("m, k, v", "(a -> b, a, b) => (a -> b)", "[m EXCEPT ![k] = v]"),
        "put" if is_tlc => Loose("($1 :> $2) @@ $0"),
        "put" => Defined(
            "m, k, v",
            "(a -> b, a, b) => (a -> b)",
            r"[x \in (DOMAIN m) \cup {k} |-> IF x = k THEN v ELSE m[x]]",
        ),
        // Which of two pairs with one key wins is undefined.
        "setToMap" if is_tlc => Defined(
            "s",
            "",
            r"[k \in {x[1] : x \in s} |-> CHOOSE v \in {x[2] : x \in {i \in s : i[1] = k}} : \A x \in s : x[1] = k => x[2] = v]",
        ),
        "setToMap" => Tight("SetAsFun($0)"),
        "setOfMaps" => Tight("[$0 -> $1]"),

        "append" => Tight("Append($0, $1)"),
        "concat" => Loose(r"$0 \o $1"),
        "head" => Tight("Head($0)"),
        "tail" if is_tlc => Defined("s", "", "IF Len(s) > 0 THEN Tail(s) ELSE <<Head(s)>>"),
        "tail" => Tight("Tail($0)"),
        "length" => Tight("Len($0)"),
        "nth" if is_tlc => Tight("$0[$1 + 1]"),
        "nth" => Defined("s, i", "(Seq(a), Int) => a", "s[i + 1]"),
        "indices" if is_tlc => Loose("0 .. (Len($0) - 1)"),
        "indices" => Defined("s", "Seq(a) => Set(Int)", r"{i - 1 : i \in DOMAIN s}"),
        "replaceAt" if is_tlc => {
            Defined("s, i, v", "", r"IF 0 <= i /\ i < Len(s) THEN [s EXCEPT ![i + 1] = v] ELSE <<s[i + 1]>>")
        }
        "replaceAt" => Defined("s, i, v", "(Seq(a), Int, a) => Seq(a)", "[s EXCEPT ![i + 1] = v]"),
        "slice" if is_tlc => {
            Defined("s, a, b", "", r"IF 0 <= a /\ a <= b /\ b <= Len(s) THEN SubSeq(s, a + 1, b) ELSE <<s[0]>>")
        }
        "slice" => Tight("SubSeq($0, $1 + 1, $2)"),
        "range" if is_tlc => {
            Defined("a, b", "", "IF a <= b THEN MkSeq(b - a, LAMBDA i : (a + i) - 1) ELSE <<<<a>>[0]>>")
        }
        "range" => Defined("a, b", "(Int, Int) => Seq(Int)", "MkSeq(b - a, LAMBDA i : (a + i) - 1)"),
        "q::reversed" => Defined(
            "s",
            "Seq(a) => Seq(a)",
            r"ApaFoldSeqLeft(LAMBDA v, x : Append(SubSeq(s, 1, 0), x) \o v, SubSeq(s, 1, 0), s)",
        ),

        "always" => Loose("[]$0"),
        "eventually" => Loose("<>$0"),
        "leadsTo" => Loose("$0 ~> $1"),
        "next" => Loose("$0'"),
        "enabled" => Loose("ENABLED $0"),
        "orKeep" => Tight("[$0]_($1)"),
        "mustChange" => Tight("<<$0>>_($1)"),
        "weakFair" => Loose("WF_($1)($0)"),
        "strongFair" => Loose("SF_($1)($0)"),
        _ => return None,
    })
}
