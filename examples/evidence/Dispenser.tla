------------------------------ MODULE Dispenser ------------------------------
(* What callers may assume of Dispenser::draw, without looking inside it.    *)
EXTENDS Naturals

(* @link {"bind":[{"id":"dispenser::draw","source":{"symbol":"Dispenser::draw"}}]} *)
Draws(before, after, drawn) == drawn = before /\ after = before + 1
=============================================================================
