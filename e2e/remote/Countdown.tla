----------------------------- MODULE Countdown -----------------------------
EXTENDS Integers

(* --fair algorithm Countdown
variables left = 3;
begin
  Tick:
    while left > 0 do
      left := left - 1;
    end while;
end algorithm; *)

InRange == left \in 0..3
=============================================================================
