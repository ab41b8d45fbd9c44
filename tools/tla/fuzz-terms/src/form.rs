//! The kinds of term, by the names that weights and patterns give them.

#[derive(Clone, Copy)]
pub enum Syntax {
    /// Between each pair of operands.
    Infix(&'static str),
    Prefix(&'static str),
    /// A name, and the operands in parentheses if there are any.
    Named(&'static str),
    /// The printer has a case for it.
    Own,
}

macro_rules! forms {
    ($($category:literal { $($form:ident $name:literal $syntax:expr;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Form { $($($form,)*)* }

        impl Form {
            pub const ALL: &[Self] = &[$($(Self::$form,)*)*];

            fn row(self) -> (&'static str, &'static str, Syntax) {
                use Syntax::*;
                match self { $($(Self::$form => ($name, $category, $syntax),)*)* }
            }
        }
    };
}

forms! {
    "core" {
        Terminal "terminal" Own;
        Name "name" Own;
        Boolean "boolean_literal" Own;
        Integer "integer_literal" Own;
        Text "string_literal" Own;
    }
    "bool_logic" {
        Equal "equal" Infix("=");
        NotEqual "not_equal" Infix("#");
        Not "not" Prefix("~");
        And "and" Infix("/\\");
        Or "or" Infix("\\/");
        Implies "implies" Infix("=>");
        Equivalent "equivalent" Infix("<=>");
    }
    "control" {
        If "if_then_else" Own;
        Case "case" Own;
    }
    "label" { Label "label" Own; }
    "arithmetic" {
        Plus "plus" Infix("+");
        Minus "minus" Infix("-");
        Negate "unary_minus" Prefix("-");
        Multiply "multiply" Infix("*");
        Divide "divide" Infix("\\div");
        Modulo "modulo" Infix("%");
        Exponent "exponent" Infix("^");
        Less "less_than" Infix("<");
        Greater "greater_than" Infix(">");
        LessEqual "less_equal" Infix("<=");
        GreaterEqual "greater_equal" Infix(">=");
    }
    "set" {
        EmptySet "empty_set" Own;
        EnumSet "enum_set" Own;
        In "in" Infix("\\in");
        NotIn "not_in" Infix("\\notin");
        SubsetEqual "subset_equal" Infix("\\subseteq");
        Union "set_union" Infix("\\cup");
        Intersection "set_intersection" Infix("\\cap");
        Difference "set_difference" Infix("\\");
        UnionAll "union_all" Prefix("UNION ");
        Filter "set_filter" Own;
        Map "set_map" Own;
        PowerSet "power_set" Prefix("SUBSET ");
        Interval "interval" Infix("..");
    }
    "finite_set" {
        Cardinality "cardinality" Named("Cardinality");
        IsFiniteSet "is_finite_set" Named("IsFiniteSet");
    }
    "universe" {
        Booleans "boolean_set" Named("BOOLEAN");
        Strings "string_set" Named("STRING");
        Integers "integer_set" Named("Int");
        Naturals "natural_set" Named("Nat");
    }
    "quantifier" {
        Forall "forall_bounded" Own;
        Exists "exists_bounded" Own;
        Choose "bounded_choose" Own;
    }
    "sequence" {
        EmptySequence "empty_sequence" Own;
        Sequence "sequence_literal" Own;
        Append "append" Named("Append");
        Concatenate "concatenate" Infix("\\o");
        Head "head" Named("Head");
        Tail "tail" Named("Tail");
        Subsequence "subsequence" Named("SubSeq");
        SelectSequence "select_sequence" Named("SelectSeq");
        Length "length" Named("Len");
        Sequences "sequence_set" Named("Seq");
    }
    "function" {
        Function "function_definition" Own;
        FunctionLiteral "function_literal" Own;
        Apply "function_application" Own;
        Except "except" Own;
        ExceptMany "except_many" Own;
        Functions "function_set" Own;
        Domain "domain" Prefix("DOMAIN ");
    }
    "tuple" {
        Tuple "tuple_literal" Own;
        Product "cartesian_product" Infix("\\X");
    }
    "record" {
        Record "record_literal" Own;
        Records "record_set" Own;
    }
    "model" {
        ModelValue "model_value" Own;
        ParsedModelValue "parsed_model_value" Own;
    }
    "variant" {
        Variant "variant_literal" Named("Variant");
        VariantTag "variant_tag" Named("VariantTag");
        VariantFilter "variant_filter" Named("VariantFilter");
        VariantGetOrElse "variant_get_or_else" Named("VariantGetOrElse");
        VariantGetUnsafe "variant_get_unsafe" Named("VariantGetUnsafe");
    }
    "operator" {
        Let "let" Own;
        Lambda "lambda" Own;
        LetOperator "operator_application" Own;
    }
    "fold" {
        FoldSet "fold_set" Named("ApaFoldSet");
        FoldSequence "fold_sequence" Named("ApaFoldSeqLeft");
    }
    "action" {
        Prime "prime" Own;
        PrimeEqual "prime_equal" Own;
        PrimeIn "prime_in" Own;
        Unchanged "unchanged" Own;
    }
    "temporal" {
        Stutter "stutter" Own;
        NoStutter "no_stutter" Own;
        Enabled "enabled" Own;
        Always "always" Prefix("[]");
        Eventually "eventually" Prefix("<>");
        LeadsTo "leads_to" Infix("~>");
    }
    "fairness" {
        WeakFair "weak_fair" Own;
        StrongFair "strong_fair" Own;
    }
    "structure" {
        Call "call" Own;
        Path "path" Own;
        Machine "machine" Own;
        Step "step" Infix("/\\");
        Opaque "opaque" Own;
    }
}

impl Form {
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn category(self) -> &'static str {
        self.row().1
    }

    pub fn syntax(self) -> Syntax {
        self.row().2
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|form| form.name() == name)
    }

    /// Whether a term of this form binds its `names`.
    pub fn binds(self) -> bool {
        use Form::*;
        matches!(self, Forall | Exists | Choose | Filter | Map | Function | Lambda | Machine)
            || matches!(self, Let | LetOperator | Except | ExceptMany)
    }

    /// Whether it only writes down a value.
    pub fn is_literal(self) -> bool {
        use Form::*;
        matches!(self, Boolean | Integer | Text | ModelValue | ParsedModelValue | Tuple | Record | Variant)
            || matches!(self, EmptySet | EnumSet | EmptySequence | Sequence | FunctionLiteral)
    }
}
