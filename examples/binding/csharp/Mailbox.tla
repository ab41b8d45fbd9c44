---- MODULE Mailbox ----
EXTENDS Naturals

(* --algorithm Mailbox {
    variables full = FALSE, sent = 0, received = 0;

    process (Sender = "sender") {
        (* @link {"bind":[{"id":"mailbox::send",
                           "source":{"symbol":"M:Example.Mailbox.Send(System.Int32)",
                                     "syntax":"ExpressionStatement","tokens":"full = true;"}}]} *)
        Send: while (sent < 3) {
            await ~full;
            full := TRUE || sent := sent + 1;
        }
    }

    process (Receiver = "receiver") {
        (* @link {"bind":[{"id":"mailbox::receive",
                           "source":{"symbol":"M:Example.Mailbox.Receive",
                                     "syntax":"ExpressionStatement","tokens":"full = false;"}}]} *)
        Receive: while (received < 3) {
            await full;
            full := FALSE || received := received + 1;
        }
    }
} *)

(* @link {"bind":[{"id":"mailbox::full","source":{"symbol":"F:Example.Mailbox.full"}}]} *)
Full == full

NothingIsLost == sent = received + (IF Full THEN 1 ELSE 0)
====
