---- MODULE TLAPS ----
\* Stands in for the module of prover directives, which mean nothing to a model checker.

AllIsa == TRUE
AllIsaT(limit) == TRUE
AllProvers == TRUE
AllProversT(limit) == TRUE
AllSMT == TRUE
AllSMTT(limit) == TRUE
Auto == TRUE
AutoBlast == TRUE
AutoUSE == TRUE
Blast == TRUE
CVC3 == TRUE
CVC3T(limit) == TRUE
CVC4 == TRUE
CVC4T(limit) == TRUE
ENABLEDaxioms == TRUE
ENABLEDrewrites == TRUE
ENABLEDrules == TRUE
ExpandCdot == TRUE
ExpandENABLED == TRUE
Force == TRUE
Isa == TRUE
IsaM(method) == TRUE
IsaMT(method, limit) == TRUE
IsaT(limit) == TRUE
IsaWithSetExtensionality == TRUE
Lambdify == TRUE
LevelComparison == TRUE
LS4 == TRUE
LS4T(limit) == TRUE
PTL == TRUE
SimpleArithmetic == TRUE
Simplification == TRUE
SimplifyAndSolve == TRUE
SlowAuto == TRUE
SlowBlast == TRUE
SlowerAuto == TRUE
SlowerBlast == TRUE
SlowerForce == TRUE
SlowerSimplification == TRUE
SlowerSimplifyAndSolve == TRUE
SlowerZenon == TRUE
SlowestAuto == TRUE
SlowestBlast == TRUE
SlowestForce == TRUE
SlowestSimplification == TRUE
SlowestSimplifyAndSolve == TRUE
SlowestZenon == TRUE
SlowForce == TRUE
SlowSimplification == TRUE
SlowSimplifyAndSolve == TRUE
SlowZenon == TRUE
SMT == TRUE
SMTT(limit) == TRUE
Spass == TRUE
SpassT(limit) == TRUE
Trivial == TRUE
veriT == TRUE
veriTT(limit) == TRUE
VerySlowZenon == TRUE
Yices == TRUE
YicesT(limit) == TRUE
Z3 == TRUE
Z3T(limit) == TRUE
Zenon == TRUE
ZenonT(limit) == TRUE
Zipper == TRUE
ZipperT(limit) == TRUE

\* Markers that the prover uses internally. Unlike the directives, they are false.
CdotWrapper(Action(_)) == FALSE
EnabledWrapper(Action(_)) == FALSE

THEOREM NoSetContainsEverything == TRUE
THEOREM SetExtensionality == TRUE
====
