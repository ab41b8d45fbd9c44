---- MODULE Variants ----
\* Apalache's variants, for SANY and TLC. Each is a record with one field, since TLC cannot compare values of two types.

UNIT == "U_OF_UNIT"

Variant(__tag, __payload) == [__only \in {__tag} |-> __payload]

VariantTag(__tagged) == CHOOSE __only \in DOMAIN __tagged : TRUE

VariantGetUnsafe(__tag, __tagged) == __tagged[__tag]

VariantGetOrElse(__tag, __tagged, __otherwise) == IF VariantTag(__tagged) = __tag THEN __tagged[__tag] ELSE __otherwise

VariantFilter(__tag, __set) == {__kept[__tag] : __kept \in {__tagged \in __set : VariantTag(__tagged) = __tag}}
====
