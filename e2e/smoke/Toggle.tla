---- MODULE Toggle ----
(* --algorithm Toggle
variable on = FALSE;
begin
  Flip: while TRUE do on := ~on end while
end algorithm *)

IsBoolean == on \in BOOLEAN
====
