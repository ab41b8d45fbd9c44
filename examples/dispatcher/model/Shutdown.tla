------------------------------- MODULE Shutdown -------------------------------
(* Dispatcher.tla shows that the credits come back. This looks closer, at the *)
(* condition variable: does the thread that waits for them always wake?       *)
EXTENDS Integers

CONSTANTS Refunders,  \* Each holds one credit.
          Signallers  \* Those that signal after their refund.

(* --fair algorithm Shutdown
variables owed = Refunders, asleep = FALSE;

process closer = "closer"
begin Check:
    while owed # {} do
        asleep := TRUE;  \* Waiting gives up the lock in the same step.
        Wake: await ~asleep;
    end while;
end process;

process refunder \in Refunders
begin Refund:
    owed := owed \ {self};
    if self \in Signallers then asleep := FALSE; end if;
end process;
end algorithm *)
=============================================================================
