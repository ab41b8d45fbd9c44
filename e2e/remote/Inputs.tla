------------------------------- MODULE Inputs -------------------------------
(* Holds only if the check's `env` and `data` reach the checker. *)
VARIABLE text

\* Inputs.java overrides this with the contents of the file that $GREETING names.
Greeting == "not overridden"

Init == text = Greeting
Next == UNCHANGED text

IsFromTheFile == text = "hello"
=============================================================================
