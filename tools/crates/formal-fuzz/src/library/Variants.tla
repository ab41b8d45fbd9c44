---- MODULE Variants ----
\* Apalache's variants, for TLC. Each is a function on its tag alone, so values under two tags are never compared.
UNIT == "U_OF_UNIT"
Variant(apaTag, apaValue) == [apaKey \in {apaTag} |-> apaValue]
VariantTag(apaVariant) == CHOOSE apaKey \in DOMAIN apaVariant : TRUE
VariantGetUnsafe(apaTag, apaVariant) == apaVariant[apaTag]
VariantGetOrElse(apaTag, apaVariant, apaElse) == IF VariantTag(apaVariant) = apaTag THEN apaVariant[apaTag] ELSE apaElse
VariantFilter(apaTag, apaSet) == {apaKept[apaTag] : apaKept \in {apaEach \in apaSet : VariantTag(apaEach) = apaTag}}
====
