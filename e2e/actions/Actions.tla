---- MODULE Actions ----
(* One action for each way of writing one. Each leaves its own number in x, and cases.json says what it is called. *)
EXTENDS Integers
VARIABLES
    \* @type: Int;
    x,
    \* @type: Set(Int);
    box
Net == INSTANCE Net WITH wire <- x
Init == x = 0 /\ box = {7}
Go(n) == x = 0 /\ x' = n /\ UNCHANGED box

Plain == x = 0 /\ x' = 1 /\ UNCHANGED box
Alias(key) == Go(key)
AliasOfAlias == Alias(3)
Handle(message) == Go(message - 3)
Deliver == \E m \in box : Handle(m)
Put(k) == x = 0 /\ (\E i \in {1, 2} : i > 0) /\ \E v \in {5, 6} : x' = v /\ UNCHANGED box
Delete(k) == IF k = 1 THEN Go(7) ELSE Alias(8)
Hit == Go(9)
Miss == Go(10)
Get(key) == Hit \/ Miss
Wrapped(n) == Go(n)
Guarded(action) == x = 0 /\ action
Partial == x = 0 /\ x' = 12
Pair == \E <<i, j>> \in {<<1, 2>>} : x = 0 /\ x' = 14 /\ UNCHANGED box
Sort(k) == CASE k = 1 -> Go(15) [] OTHER -> \E w \in {16} : Go(w)
Either == x = 0 /\ (Go(17) \/ Alias(18))
Inner == Go(19)
Mixed(k) == Inner \/ (x = 0 /\ x' = 20 /\ UNCHANGED box)
Left == Go(21)
Right == Go(22)
Group == Left \/ Right
AliasOfGroup == Group
Scoped == LET step == 23 IN Go(step)
Local == LET Own(n) == Go(n) IN Own(24) \/ Wrapped(25)
Yes == Go(26)
No == Go(27)

Next ==
    \/ Plain \/ Alias(2) \/ AliasOfAlias \/ Deliver \/ Put("k") \/ Get(0) \/ Guarded(Wrapped(11))
    \/ Pair \/ Either \/ Mixed(0) \/ AliasOfGroup \/ Scoped \/ Local
    \/ \E k \in {1, 2} : Delete(k) \/ Sort(k)
    \/ Partial /\ UNCHANGED box
    \/ Net!Next /\ UNCHANGED box
    \/ \E b \in BOOLEAN : IF b THEN Yes ELSE No
    \/ \E n \in {28} : x = 0 /\ x' = n /\ UNCHANGED box

Lookups == Get(0) \/ Plain
UnderGuard == x < 99 /\ Lookups
ByCondition == IF box = {7} THEN Alias(2) \/ Plain ELSE Plain
Framed == Partial /\ UNCHANGED box
Single == x = 0 /\ Partial /\ box' = {}
====
